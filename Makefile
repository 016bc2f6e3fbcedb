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
