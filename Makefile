.DEFAULT_GOAL := help
.NOTPARALLEL:

export PATH := $(CURDIR)/.venv/bin:$(PATH)
export ANSIBLE_CONFIG := $(CURDIR)/ansible.cfg
# Only .venv's collections, so that an installed copy of this one cannot stand in for the checkout.
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.venv
export LC_ALL := C.UTF-8
# Or progress would reach a pipe, such as one to tee, minutes late.
export PYTHONUNBUFFERED := 1
# Nothing in .venv is compiled in advance, so with this each of Ansible's workers would compile it again.
unexport PYTHONDONTWRITEBYTECODE

# A preset runs at smoke scale, and a file as it is written. Without EXPERIMENT, `quick` runs as it is.
SCALE ?= $(if $(filter %.yml %.yaml %.json,$(value EXPERIMENT)),full,smoke)
export EXPERIMENT SCALE
CHOICE = $(if $(value EXPERIMENT),-e 'layercost_experiment={{ lookup("env", "EXPERIMENT") }}' -e layercost_scale="$$SCALE")
PLAYBOOK = scripts/playbook.sh -i inventories/local $(ARGS)
WITH_GUEST = -i inventories/local_vm
# These presets are about a guest, so `make run` and `make plan` add one for them.
NEEDS_GUEST = $(filter density hypervisors multilevel web,$(value EXPERIMENT))
run run-vm plan reset teardown: export ANSIBLE_STDOUT_CALLBACK ?= layercost.lab.brief

SCENARIOS = $(patsubst molecule/%/molecule.yml,%,$(wildcard molecule/*/molecule.yml))
SLOW_SCENARIOS = bench_app bench_bonnie bench_dd bench_fio bench_http bench_iperf3 bench_java bench_mongodb \
	bench_phoronix bench_sqlite bench_sysbench docker_engine guest_alpine guest_cloud guest_coreos guest_crowd \
	guest_faults guest_media guest_rancheros guest_spread host_esxi host_hyperv host_kvm host_kvm_install host_xen \
	kubernetes kubernetes_guests local_lab selftest toolbox

TEST_PACKAGES = busybox-static debian-archive-keyring dnsmasq-base dpkg-dev e2fsprogs fdisk gcc ipmitool iproute2 iptables jq \
	libc6-dev libvirt-clients mmdebstrap openssh-client openssh-server openssl python3-libvirt python3-lxml qemu-utils \
	shellcheck socat sudo xorriso

define AS_ROOT
This measures the computer that you are on. As root, it will:
  - install these packages if they are missing: Python's venv, mmdebstrap, debian-archive-keyring,
    iproute2, iptables and docker.io (whose system daemon stays off);
  - make three network namespaces with no route out, and run a private Docker daemon in one;
  - write to /var/lib/layercost, /run/layercost and /run/layercost-docker.
It leaves your own Docker, containers and firewall alone. `make teardown` removes all but the packages.

endef
define AS_ROOT_FOR_GUEST
For the guest, it will also:
  - install QEMU, libvirt (whose system daemon stays off), dnsmasq, socat and xorriso if they are missing;
  - build a Debian image, and run it with 2 GiB of memory and 4 GiB of disk under a private libvirt;
  - write to /run/layercost-libvirt and /run/layercost-doors.
Where KVM does not work, the guest is emulated, and its numbers say nothing about KVM.

endef
export AS_ROOT AS_ROOT_FOR_GUEST

.PHONY: help run run-vm plan reset teardown test lint test-unit test-role test-lab bench setup setup-dev docs snapshots lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

run: ## Set up, measure this computer, and report; EXPERIMENT=name or file, SCALE=full
	@echo "$$AS_ROOT"
	$(if $(NEEDS_GUEST),@echo "$$AS_ROOT_FOR_GUEST")
	@scripts/setup.sh requirements.txt
	@$(PLAYBOOK) $(if $(NEEDS_GUEST),$(WITH_GUEST)) $(CHOICE) layercost.lab.site

run-vm: ## The same, with a virtual machine beside it
	@echo "$$AS_ROOT"
	@echo "$$AS_ROOT_FOR_GUEST"
	@scripts/setup.sh requirements.txt
	@$(PLAYBOOK) $(WITH_GUEST) $(CHOICE) layercost.lab.site

plan: setup ## Show what `make run` would measure and change
	@ansible-playbook -i inventories/local $(ARGS) $(if $(NEEDS_GUEST),$(WITH_GUEST)) $(CHOICE) layercost.lab.plan

reset: setup ## Bring the local lab back to the state just after provisioning
	@$(PLAYBOOK) $(WITH_GUEST) layercost.lab.reset

teardown: setup ## Remove the local lab
	@$(PLAYBOOK) $(WITH_GUEST) layercost.lab.teardown

test: setup-dev ## Lint, unit tests, and all but the slow scenarios (as root)
	scripts/test.sh $(filter-out default experiment guest monitor $(SLOW_SCENARIOS),$(SCENARIOS))

lint: setup-dev ## ruff, mypy, ansible-lint and shellcheck
	ruff check
	ruff format --check
	mypy
	ansible-lint
	shellcheck .ci/run $$(find molecule plugins roles scripts tests -name '*.sh')

test-unit: setup-dev ## The unit tests
	pytest --quiet

test-role: setup-dev ## One role's scenario; ROLE=name
	scripts/molecule.sh "$${ROLE:?name a role with ROLE=}"

test-lab: setup-dev ## The slow scenarios, and `make run` and `make run-vm`, which replace your local lab
	for name in experiment $(SLOW_SCENARIOS); do scripts/molecule.sh $$name || exit; done
	scripts/install-packages.sh chromium fonts-dejavu-core
	pytest tests/lab

bench: setup-dev ## Measure the collection itself (as root); ONLY=one part of docs/performance.md
	python -m bench $(if $(ONLY),--only $(ONLY))

docs: setup-dev ## Write the roles' tables of variables from their argument specs
	python scripts/role_readmes.py

snapshots: setup-dev ## Record the plans, scripts and reports that tests/unit/snapshots compares with
	LAYERCOST_RECORD_SNAPSHOTS=yes pytest --quiet tests/unit/snapshots

setup:
	@scripts/setup.sh requirements.txt

setup-dev:
	@scripts/install-packages.sh $(TEST_PACKAGES)
	@scripts/setup.sh requirements-dev.txt

LOCK = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --generate-hashes

lock: setup-dev ## Pin the Python dependencies again
	$(LOCK) requirements.in -o requirements.txt
	$(LOCK) requirements-dev.in -o requirements-dev.txt
