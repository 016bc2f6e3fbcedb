# The build that OpenBench expects: make [EXE=name] [EVALFILE=network]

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
