.DEFAULT_GOAL := help
# Only `make check` runs targets at the same time.
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif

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
INSTALL_SSH = command -v ssh-keygen >/dev/null || scripts/install-packages.sh openssh-client
# These presets are about a guest, so `make run` and `make plan` add one for them.
NEEDS_GUEST = $(filter density hypervisors multilevel web,$(value EXPERIMENT))
RUN ?= results/latest
export RUN RUNS
RUN_HAS_GUEST = $(shell grep -ls '"is_guest": *true' "$(value RUN)/run.json")
run run-vm explain trend plan preflight reset teardown: export ANSIBLE_STDOUT_CALLBACK ?= layercost.lab.brief

TEST_PACKAGES = busybox-static debian-archive-keyring dnsmasq-base dpkg-dev e2fsprogs fdisk gcc gpg ipmitool iproute2 iptables \
	jq libc6-dev libgmp-dev libvirt-clients mmdebstrap openssh-client openssh-server openssl python3-libvirt python3-lxml \
	qemu-utils shellcheck socat sudo xorriso xz-utils zstd

define AS_ROOT
This measures the computer that you are on. As root, it will:
  - install these packages if they are missing: Python's venv, mmdebstrap, debian-archive-keyring,
    iproute2, iptables and docker.io (whose system daemon stays off);
  - make three network namespaces with no route out, and run a private Docker daemon in one;
  - write to /var/lib/layercost, /run/layercost and /run/layercost-docker.
An experiment with Podman, LXC or gVisor also installs those, and for rootless Podman adds a locked user.
It leaves your own Docker, containers and firewall alone. `make teardown` removes all but the packages.

endef
define AS_ROOT_FOR_GUEST
For the guest, it will also:
  - install QEMU, libvirt (whose system daemon stays off), dnsmasq, socat, xorriso and OpenSSH's client
    if they are missing;
  - build a Debian image, and run it with 2 GiB of memory and 4 GiB of disk under a private libvirt;
  - write to /run/layercost-libvirt and /run/layercost-doors.
Where KVM does not work, the guest is emulated, and its numbers say nothing about KVM.

endef
export AS_ROOT AS_ROOT_FOR_GUEST

.PHONY: help run run-vm explain trend plan preflight reset teardown check lint test-unit test test-role test-lab test-groups bench docs snapshots \
	setup setup-check setup-dev lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-11s %s\n", $$1, $$2 }' Makefile

run: ## Set up, measure this computer, and report; EXPERIMENT=name or file, SCALE=full
	@echo "$$AS_ROOT"
	$(if $(NEEDS_GUEST),@echo "$$AS_ROOT_FOR_GUEST"; $(INSTALL_SSH))
	@scripts/setup.sh requirements.txt
	@$(PLAYBOOK) $(if $(NEEDS_GUEST),$(WITH_GUEST)) $(CHOICE) layercost.lab.site

run-vm: ## The same, with a virtual machine beside it
	@echo "$$AS_ROOT"
	@echo "$$AS_ROOT_FOR_GUEST"; $(INSTALL_SSH)
	@scripts/setup.sh requirements.txt
	@$(PLAYBOOK) $(WITH_GUEST) $(CHOICE) layercost.lab.site

explain: setup ## Find what causes the costs of the latest `make run`; RUN=another run's directory
	@$(PLAYBOOK) $(if $(RUN_HAS_GUEST),$(WITH_GUEST)) -e 'layercost_run={{ lookup("env", "RUN") }}' layercost.lab.explain

trend: setup ## Show each overhead across the runs in results/; RUNS=a glob of others
	@$(PLAYBOOK) $(if $(value RUNS),-e 'layercost_runs={{ lookup("env", "RUNS") }}') layercost.lab.trend

plan: setup ## Show what `make run` would measure and change
	@ansible-playbook -i inventories/local $(ARGS) $(if $(NEEDS_GUEST),$(WITH_GUEST)) $(CHOICE) layercost.lab.plan

preflight: setup ## List all that would stop `make run`, and change nothing
	@$(PLAYBOOK) $(if $(NEEDS_GUEST),$(WITH_GUEST)) $(CHOICE) layercost.lab.preflight

reset: setup ## Bring the local lab back to the state just after provisioning
	@# Without ssh, no guest was ever made.
	@$(PLAYBOOK) $(if $(shell command -v ssh-keygen),$(WITH_GUEST)) layercost.lab.reset

teardown: setup ## Remove the local lab
	@$(PLAYBOOK) $(WITH_GUEST) layercost.lab.teardown

check: setup-check ## Lint, types, import rules and unit tests, without root
	@$(MAKE) --no-print-directory --jobs=2 --output-sync --keep-going SIDE_BY_SIDE=yes lint test-unit

lint: setup-check ## ruff, mypy, the import rules, ShellCheck and ansible-lint
	ruff check
	ruff format --check
	mypy
	lint-imports --no-logo
	scripts/shellcheck.sh
	ansible-lint

# The tests of one file share fixtures that are slow to make, so they stay in one process.
test-unit: setup-check ## The unit tests
	python -m pytest -p scripts.testing.missing_programs --quiet --numprocesses=auto --dist=loadfile $(PYTEST_OPTIONS)

test: setup-dev ## What CI runs: `make check`, ansible-test sanity and the quick scenarios (as root)
	@echo "Making the shared lab once, so that two labs do not both install Docker."
	scripts/molecule.sh default
	python -m scripts.testing ci

test-role: setup-dev ## One role's scenario (as root); ROLE=name
	scripts/molecule.sh "$${ROLE:?name a role with ROLE=}"

test-lab: setup-dev ## All other tests too (as root); GROUP=name, AGAIN=yes repeats those that passed
	python -m scripts.testing lab $(if $(AGAIN),--again) $(GROUP)

test-groups: setup-check ## List the groups of `make test-lab`
	@python -m scripts.testing groups

bench: setup-dev ## Measure the collection itself (as root); ONLY=one part of docs/performance.md
	python -m bench $(if $(ONLY),--only $(ONLY))

docs: setup-check ## Write the pages and the schema that are made from code
	python scripts/role_readmes.py
	python -m scripts.flags_page
	python -m scripts.experiment_schema

snapshots: setup-check ## Record the plans, scripts and reports that tests/unit/snapshots compares with
	LAYERCOST_RECORD_SNAPSHOTS=yes pytest --quiet tests/unit/snapshots

setup:
	@scripts/setup.sh requirements.txt

setup-check:
	@scripts/setup.sh requirements-dev.txt

setup-dev: setup-check
	@scripts/install-packages.sh $(TEST_PACKAGES)

LOCK = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --generate-hashes

lock: setup-check ## Pin the Python dependencies again
	$(LOCK) requirements.in -o requirements.txt
	$(LOCK) requirements-dev.in -o requirements-dev.txt
