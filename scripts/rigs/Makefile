# What test/real and test/editor need, as steps that can overlap. Run it from the repository's root.

MAKEFLAGS += --jobs=3 --output-sync=target --keep-going --silent
# The steps' own builds choose their own number of jobs.
unexport MAKEFLAGS

INSTALL_TOOLS = npm run --silent pretest

.PHONY: rigs tools servers from-git from-pack vsix model
rigs: servers from-git vsix model

tools:
	$(INSTALL_TOOLS)

# In turn, since they share micromamba's cache.
servers:
	for rig in editor trainer llama; do bash scripts/rigs/$$rig.sh || exit; done

from-git:
	bash scripts/rigs/command-line.sh git

from-pack: tools
	bash scripts/rigs/command-line.sh pack

# After packing, since both write dist/.
vsix: from-pack
	npm run --silent package >/dev/null

model: tools
	npx tsx scripts/rigs/model.ts
