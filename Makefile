# The build that OpenBench expects: make [EXE=name] [EVALFILE=network]
# `make pgo` takes the same variables, and builds from a profile of its own work. It needs rustup's llvm-tools.

EXE ?= scacchia
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
CARGO_TARGET_DIR ?= target
BUILT := $(CARGO_TARGET_DIR)/release/scacchia$(SUFFIX)

ifdef EVALFILE
override EVALFILE := $(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE)
FLAGS := --cfg evalfile
endif
export CARGO_TARGET_DIR EVALFILE

# The second line fails if the embedded file is not a network.
.PHONY: engine
engine:
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS)" cargo build --release --locked $(if $(FEATURES),--features $(FEATURES))
	"$(BUILT)" isready
	cp "$(BUILT)" "$(EXE:.exe=)$(SUFFIX)"

PGO := $(abspath $(CARGO_TARGET_DIR))/pgo
PROFILED := LLVM_PROFILE_FILE="$(PGO)/work/%p.profraw" "$(PGO)/release/scacchia$(SUFFIX)"
PROFDATA = $(firstword $(wildcard $(shell rustc --print target-libdir)/../bin/llvm-profdata*))

# What the profile never sees is compiled for size, so it covers learning, perft and the other games too.
.PHONY: pgo
pgo:
	$(if $(PROFDATA),,$(error make pgo needs `rustup component add llvm-tools`))
	rm -rf "$(PGO)/work"
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS) -C profile-generate=$(PGO)/build" cargo build --release --locked --target-dir "$(PGO)"
	$(PROFILED) bench 17
	$(PROFILED) "go perft 5"
	$(PROFILED) "setoption name UCI_Variant value xiangqi" "go depth 12"
	$(PROFILED) learn --dir "$(PGO)/work/run" --hours 0.006 --threads 1
	"$(PROFDATA)" merge -o "$(PGO)/merged.profdata" "$(PGO)"/work/*.profraw
	$(MAKE) engine RUSTFLAGS="$(RUSTFLAGS) -C profile-use=$(PGO)/merged.profdata"

# The engine as WebAssembly, the static page and the npm package. It needs Node, and the target below from rustup.
WASM := wasm32-unknown-unknown
# `memory.copy` is a slow call in browsers, and the search copies a position at each move.
INLINE_COPIES := -C llvm-args=-max-store-memcpy=32 -C llvm-args=-max-store-memset=16

.PHONY: web
web: web/node_modules
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS) -C target-feature=+simd128 -C link-arg=-zstack-size=16777216" \
		cargo rustc --release --locked --target $(WASM) --bin scacchia -- $(INLINE_COPIES)
	node web/build.js all "$(CARGO_TARGET_DIR)/$(WASM)/release/scacchia.wasm" "$(CARGO_TARGET_DIR)/web"

web/node_modules: web/package-lock.json
	cd web && npm ci --ignore-scripts
	touch $@
