# The benchmark for SimGrid's SMPI, from the real sources. Run from the top of the checkout.
OUT := build/simgrid
MODULES := util execution grid math stencil parallel relief tectonics climate hydrology world \
           classify refinement simulation
SOURCES := $(wildcard $(MODULES:%=src/%/*.cpp))
OBJECTS := $(patsubst %.cpp,$(OUT)/%.o,$(SOURCES) tests/scaling/benchmark.cpp)

# As in CMakeLists.txt. SMPI loads the program as a shared library; the last line keeps calls
# within it direct, and keeps the default allocator.
FLAGS := -std=c++23 -O2 -DNDEBUG -fopenmp -ffp-contract=off -fno-math-errno -fno-trapping-math \
         $(if $(filter x86_64,$(shell uname -m)),-mprefer-vector-width=512) -Iinclude \
         -fno-semantic-interposition -fvisibility-inlines-hidden -DSMPI_NO_OVERRIDE_MALLOC

# smpicxx always calls the system's compiler, so its command is taken without the first word.
smpi_options = $$(smpicxx -show $(1) | cut -d ' ' -f 2-)

KERNELS := climate/weather math/noise tectonics/orogeny hydrology/runoff
$(KERNELS:%=$(OUT)/src/%.o): FLAGS += -ffinite-math-only -fno-signed-zeros

$(OUT)/benchmark: $(OBJECTS)
	$(CXX) $(call smpi_options,$^ -o $@) -fopenmp -Wl,-Bsymbolic-functions

$(OUT)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(call smpi_options,-c $< -o $@) $(FLAGS) -MMD -MP

-include $(OBJECTS:.o=.d)
