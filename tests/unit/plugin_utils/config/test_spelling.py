"""Which names count as a misspelt variable of the collection."""

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.config.spelling import intended_variable
from ansible_collections.layercost.lab.plugins.plugin_utils.config.variables import check_spelling, is_read, unknown
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.declared_variables import declared_variables
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT, refusal

FAMILIES = declared_variables()
DECLARED = {name for family in FAMILIES.values() for name in family}


@pytest.mark.parametrize(
    ("name", "intended"),
    [
        ("layercost_budget", "layercost_budgets"),
        ("layercots_run", "layercost_run"),
        ("layercots_budget", "layercost_budgets"),
        ("layer_cost_run", "layercost_run"),
        ("LAYERCOST_RUN", "layercost_run"),
        ("layercost-run", "layercost_run"),
        ("layercost_results", "layercost_results_dir"),
        ("layercost_experiment_file", "layercost_experiment"),
        ("layercost_strict", "compare_strict"),
        ("layercost_threshold", "compare_threshold_pct"),
        ("bench_linpak_size", "bench_linpack_size"),
        ("bench_linpack_sise", "bench_linpack_size"),
        ("bench_linpak_sise", "bench_linpack_size"),
        ("bench_iperf_duration", "bench_iperf3_duration"),
        ("bench_fio_iodepth", "bench_fio_depth"),
        ("compare_treshold_pct", "compare_threshold_pct"),
        ("compare_treshold", "compare_threshold_pct"),
        ("compare_threshold_percent", "compare_threshold_pct"),
        ("compare_raw_gate", "compare_gate_raw"),
        ("report_margin", "report_margin_pct"),
        ("docker_engine_alow_disruption", "docker_engine_allow_disruption"),
        ("docker_storage_variant", "docker_storage_variants"),
        ("toolbox_miror", "toolbox_mirror"),
        ("toolbox_cache", "toolbox_cache_dir"),
        ("guest_so", "guest_os"),
        ("guest_memory_mb", "guest_memory"),
        ("monitor_bmc_pasword", "monitor_bmc_password"),
        ("selftest_hots", "selftest_hosts"),
    ],
)
def test_a_misspelling_is_refused_with_the_nearest_name(name, intended):
    assert refusal(check_spelling, [name], "here", FAMILIES) == (
        f"here: unknown variable '{name}'. Did you mean '{intended}'?"
    )


def test_every_dropped_doubled_or_swapped_letter_is_noticed():
    for family in FAMILIES.values():
        name = max(family)
        for index in range(len(name) - 1):
            before, letter, following, after = name[:index], name[index], name[index + 1], name[index + 2 :]
            typos = {before + middle + after for middle in (following, letter * 2 + following, following + letter)}
            assert [typo for typo in typos - DECLARED if not intended_variable(typo, FAMILIES)] == []


OTHER_PEOPLES = """
    docker_users docker_host docker_edition docker_networks docker_network_name docker_storage_driver docker_image
    docker_engine_version docker_engine_port report_email report_dir report_title report_format report_sample_size
    report_result compare_result guest_list guest_id guest_ip guest_name guest_username guest_hostname guest_domain
    guest_disk guest_disk_file guest_image_dir guest_mac_address guest_nic_name guest_os_type bench_press lab_rack2
    kubernetes_role kubernetes_pod_network kubernetes_config_file kubernetes_config_cluster_configuration
    monitor_port monitoring_interval experimental_run experiment_name host_name hostvars toolbox_user
    bench_command_samples bench_mine_samples __compare_strict _guest_os ansible_host groups
"""


@pytest.mark.parametrize("name", OTHER_PEOPLES.split())
def test_other_variables_are_neither_refused_nor_read(name):
    check_spelling([name], "here", FAMILIES)
    assert is_read(name) == (name == "ansible_host")


def variables_set_in(node):
    """Yield the names that these plays or tasks register, set as facts, or pass on."""
    if isinstance(node, dict):
        if isinstance(node.get("register"), str):
            yield node["register"]
        for key in ("vars", "ansible.builtin.set_fact", "ansible.builtin.add_host"):
            if isinstance(node.get(key), dict):
                yield from node[key]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from variables_set_in(child)


def test_nothing_that_the_collection_sets_or_declares_is_refused():
    files = [*CHECKOUT.glob("roles/*/tasks/**/*.yml"), *CHECKOUT.glob("playbooks/**/*.yml")]
    names = {name for path in files for name in variables_set_in(yaml.safe_load(path.read_text()))}
    assert {"experiment_plan", "toolbox_python", "bench_fio_samples"} <= names
    check_spelling(names | DECLARED, "here", FAMILIES)
    check_spelling(names | DECLARED, "here")
    assert unknown(names | DECLARED, FAMILIES) == []


def test_a_name_that_is_near_nothing_has_no_effect():
    names = ["layercost_colour", "bench_fio_runtime", "bench_press", "report_email", "layercost_run"]
    assert unknown(names, FAMILIES) == ["layercost_colour", "bench_fio_runtime"]


def test_the_users_own_benchmarks_count_unless_they_are_broken(tmp_path):
    for role, specs in (("bench_mine", "{main: {options: {bench_mine_depth: {}}}}"), ("bench_broken", "[")):
        (tmp_path / role / "meta").mkdir(parents=True)
        (tmp_path / role / "meta/benchmark.yml").write_text("{parser: json, suite: cpu, headline: rate}")
        (tmp_path / role / "meta/argument_specs.yml").write_text(f"argument_specs: {specs}")
    families = declared_variables([tmp_path])
    assert intended_variable("bench_mine_dept", families) == "bench_mine_depth"
    assert "bench_broken_" not in families
