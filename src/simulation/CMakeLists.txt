worldfarm_add_module(simulation
  DEPENDS relief classify refinement
  SOURCES
    centering.cpp
    finish.cpp
    global_state.cpp
    round.cpp
    simulation.cpp
    stages.cpp
    state.cpp)
