.DEFAULT_GOAL := help
.NOTPARALLEL:

export PATH := $(CURDIR)/.venv/bin:$(PATH)
export ANSIBLE_CONFIG := $(CURDIR)/ansible.cfg
# Only .venv's collections, so that an installed copy of this one cannot stand in for the checkout.
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.venv
export LC_ALL := C.UTF-8
# Or progress would reach a pipe, such as one to tee, minutes late.
export PYTHONUNBUFFERED := 1

# A preset runs at smoke scale, and a file as it is written. Without EXPERIMENT, `quick` runs as it is.
SCALE ?= $(if $(filter %.yml %.yaml %.json,$(value EXPERIMENT)),full,smoke)
export EXPERIMENT SCALE
CHOICE = $(if $(value EXPERIMENT),-e 'layercost_experiment={{ lookup("env", "EXPERIMENT") }}' -e layercost_scale="$$SCALE")
PLAYBOOK = scripts/playbook.sh -i inventories/local $(ARGS)
run plan teardown: export ANSIBLE_STDOUT_CALLBACK ?= layercost.lab.brief

TEST_PACKAGES = busybox-static debian-archive-keyring dpkg-dev gcc iproute2 iptables libc6-dev \
	mmdebstrap openssh-client openssh-server openssl shellcheck sudo

define AS_ROOT
This measures the computer that you are on. As root, it will:
  - install these packages if they are missing: Python's venv, mmdebstrap, debian-archive-keyring,
    iproute2, iptables and docker.io (whose system daemon stays off);
  - make three network namespaces with no route out, and run a private Docker daemon in one;
  - write to /var/lib/layercost, /run/layercost and /run/layercost-docker.
It leaves your own Docker, containers and firewall alone. `make teardown` removes all but the packages.

endef
export AS_ROOT

.PHONY: help run plan teardown test lint test-unit test-roles test-role test-lab bench setup setup-dev lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

run: ## Set up, measure this computer, and report; EXPERIMENT=name or file, SCALE=full
	@echo "$$AS_ROOT"
	@scripts/setup.sh requirements.txt
	@$(PLAYBOOK) $(CHOICE) layercost.lab.site

plan: setup ## Show what `make run` would measure and change
	@ansible-playbook -i inventories/local $(ARGS) $(CHOICE) layercost.lab.plan

teardown: setup ## Remove the local lab
	@$(PLAYBOOK) layercost.lab.teardown

test: lint test-unit test-roles ## Lint, unit tests, and every role's scenario (as root)

lint: setup-dev ## ruff, mypy, ansible-lint and shellcheck
	ruff check
	ruff format --check
	mypy
	ansible-lint
	shellcheck .ci/run $$(find molecule plugins roles scripts tests -name '*.sh')

test-unit: setup-dev ## The unit tests
	pytest --quiet

test-roles: setup-dev
	scripts/molecule.sh --all

test-role: setup-dev ## One role's scenario; ROLE=name
	scripts/molecule.sh --scenario-name "$${ROLE:?name a role with ROLE=}"

test-lab: setup-dev ## Slow tests: `make run` in a fresh copy, which replaces your local lab
	pytest tests/lab

bench: setup-dev ## The engine's cost, and agreement with hpcc (as root); ONLY=engine or agreement
	python -m bench $(if $(ONLY),--only $(ONLY))

setup:
	@scripts/setup.sh requirements.txt

setup-dev:
	@scripts/install-packages.sh $(TEST_PACKAGES)
	@scripts/setup.sh requirements-dev.txt

LOCK = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --generate-hashes

lock: setup-dev ## Pin the Python dependencies again
	$(LOCK) requirements.in -o requirements.txt
	$(LOCK) requirements-dev.in -o requirements-dev.txt
