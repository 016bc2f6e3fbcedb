# The build that OpenBench expects: make [EXE=name] [EVALFILE=network]
# `make pgo` builds the same, guided by a profile. It needs `rustup component add llvm-tools`.

EXE ?= scacchia
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
CARGO_TARGET_DIR ?= target
BUILT := $(CARGO_TARGET_DIR)/release/scacchia$(SUFFIX)
BUILD := cargo build --release --locked $(if $(FEATURES),--features $(FEATURES))

ifdef EVALFILE
override EVALFILE := $(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE)
FLAGS := --cfg evalfile
endif
export CARGO_TARGET_DIR EVALFILE

# The engine refuses to get ready if the embedded file is not a network.
define deliver
"$(BUILT)" isready
cp "$(BUILT)" "$(EXE:.exe=)$(SUFFIX)"
endef

.PHONY: engine pgo
engine:
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS)" $(BUILD)
	$(deliver)

PROFILES := $(abspath $(CARGO_TARGET_DIR))/profiles
pgo:
	rm -rf "$(PROFILES)"
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS) -C profile-generate=$(PROFILES)" $(BUILD)
	"$(BUILT)" bench
	"$$(rustc --print target-libdir)/../bin/llvm-profdata" merge -o "$(PROFILES)/merged" "$(PROFILES)"/*.profraw
	RUSTFLAGS="$(RUSTFLAGS) $(FLAGS) -C profile-use=$(PROFILES)/merged" $(BUILD)
	$(deliver)
