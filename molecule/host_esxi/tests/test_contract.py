import pytest
from ansible_collections.layercost.lab.molecule.host_esxi.simulated_lab import SCENARIO
from ansible_collections.layercost.lab.molecule.provider_contract import FOREIGN, ProviderContract, Subject


class TestEsxi(ProviderContract):
    @pytest.fixture(scope="class")
    def subject(self, shared, play):
        shared.add_owners_vm(FOREIGN)
        play(SCENARIO / "converge.yml", inventory=shared.inventory_file()).succeeds()
        lab = shared.lab()

        def blocks(domain):
            return shared.home(domain) / "data-flat.vmdk"

        return Subject(
            lab.hosts["esxi1"],
            [lab.hosts["one"], lab.hosts["other"]],
            lab.execute,
            mark=lambda domain: blocks(domain).write_text("mark"),
            is_marked=lambda domain: blocks(domain).read_text() == "mark",
        )
