// Helpers shared by the storage tests.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "worldfarm/parallel/root.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::storage {

inline SimulationConfig make_small_config() {
  SimulationConfig config;
  config.size = {40, 24};
  return config;
}

inline std::string pack_field(const UntypedField& field) {
  std::string bytes(field.box().cell_count() * field.element_size(), 0);
  field.pack(field.box(), bytes.data());
  return bytes;
}

inline void expect_saved_state_equals(const SavedState& saved, const Simulation& simulation) {
  const StateSnapshot snapshot = simulation.snapshot();
  EXPECT_EQ(saved.round, simulation.round());
  EXPECT_EQ(to_bytes(serialize_global_state(saved.global_state)),
            to_bytes(serialize_global_state(snapshot.global_state)));
  for (const StateField& field : snapshot.fields) {
    UntypedField actual(field.field->box(), field.field->element_size());
    saved.read_field(field.name, actual);
    EXPECT_TRUE(pack_field(actual) == pack_field(*field.field))
        << field.name << " in round " << saved.round;
  }
}

inline void flip_bit(const std::filesystem::path& file, std::int64_t offset) {
  const FileDescriptor descriptor(file, O_RDWR);
  char byte = 0;
  descriptor.read_at(offset, &byte, 1);
  descriptor.write_at(offset, std::string(1, char(byte ^ 16)));
}

}  // namespace worldfarm::storage
