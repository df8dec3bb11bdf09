# Short names for the CMake presets. CMAKE_FLAGS is passed on, as in CMAKE_FLAGS=-DVESPID_CUDA=OFF.

CMAKE_FLAGS ?=
BENCH_FLAGS ?=
export CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)

build = cmake --preset $(1) $(CMAKE_FLAGS) && cmake --build --preset $(1) --parallel $(shell nproc)
vespid := build/bin/vespid
samples := datasets/samples

define three_jobs
$(vespid) bfs $(samples)/social.gr
$(vespid) cluster $(samples)/roads.graph
$(vespid) replay $(samples)/updates.txt --graph $(samples)/roads.graph --batch 400 --track bfs,components
endef

.PHONY: all demo test bench scale docs asan tsan clean

all:
	$(call build,default)

demo:
	scripts/install-packages build
	$(call build,demo)
	$(vespid) --version
	$(three_jobs)

test:
	scripts/install-packages build test
	$(call build,test)
	$(three_jobs)
	ctest --preset test --parallel 2

bench:
	scripts/install-packages build bench
	$(call build,bench)
	build/bin/vespid-bench $(BENCH_FLAGS)

scale:
	scripts/install-packages build bench
	cmake --preset bench $(CMAKE_FLAGS) && cmake --build build --target vespid-scale --parallel $(shell nproc)
	build/bin/vespid-scale $(BENCH_FLAGS)

# The reference is read from the package itself, for which the CPU back end is enough.
docs:
	scripts/install-packages build
	python3 -m venv build-docs
	build-docs/bin/pip install ".[all,docs]" -C build-dir=build-docs/cmake -C cmake.define.VESPID_CUDA=OFF
	build-docs/bin/sphinx-build --fail-on-warning --conf-dir docs/site . build-docs/site

asan tsan:
	scripts/install-packages build test check
	$(call build,$@)
	ctest --preset $@

clean:
	rm -rf build build-*
