# All that may overlap before the tests start. A step's output appears in one piece when it ends.

include scripts/rigs/Makefile
INSTALL_TOOLS = npm ci

.PHONY: checks lint types python
checks: lint types python

lint: tools
	npm run lint

types: tools
	npm run typecheck

python:
	bash scripts/lint-python.sh
