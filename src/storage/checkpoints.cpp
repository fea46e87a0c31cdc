#include "worldfarm/storage/checkpoints.hpp"

#include <algorithm>
#include <format>
#include <span>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "checkpoint_directory.hpp"
#include "checkpoint_file.hpp"
#include "checkpoint_writer.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_synced_count = 2;

/// A checkpoint that cannot be read may be intact, and skipping it would get it deleted.
[[noreturn]] void throw_unreadable_checkpoint(const FileError& error) {
  throw FileError(
      std::format("{}; try again, or delete that checkpoint if it stays unreadable", error.what()),
      error.error_number);
}

/// A checkpoint whose headers are valid and consistent.
struct Candidate {
  CheckpointName name;
  std::vector<CheckpointHeader> headers;
  int round() const { return headers[0].round; }
};

using WarningCallback = std::function<void(const std::string&)>;

/// Returns the candidates, newest first, and calls `on_invalid` for the other checkpoints.
std::vector<Candidate> find_candidates(
    const fs::path& directory, const CheckpointIdentity& identity,
    const std::function<void(CheckpointName, const InvalidCheckpointError&)>& on_invalid) {
  const auto check_world = [&](const fs::path& file, const CheckpointHeader& header) {
    if (header.world_hash == hash_bytes(identity.text)) return;
    throw UsageError(
        std::format("{} is a checkpoint of another world than the manifest describes; restore "
                    "the original manifest, or remove {}",
                    file.string(), directory.string()));
  };
  std::vector<Candidate> candidates;
  for (const CheckpointName name : list_checkpoints(directory)) {
    if (name.kind == CheckpointKind::corrupt) continue;
    try {
      candidates.push_back({name, read_checkpoint_headers(directory, name, check_world)});
    } catch (const InvalidCheckpointError& error) {
      if (on_invalid) on_invalid(name, error);
    } catch (const FileError& error) {
      throw_unreadable_checkpoint(error);
    }
  }
  std::ranges::sort(candidates, std::greater{}, [](const Candidate& candidate) {
    return std::pair(candidate.round(), candidate.name.number);
  });
  return candidates;
}

void reject_newer_model(const fs::path& directory, const Candidate& candidate) {
  if (candidate.headers[0].model <= model_version) return;
  throw UsageError(
      std::format("{} is a checkpoint of model {}, and this program has model {}; resume with a "
                  "newer worldfarm",
                  (directory / candidate.name.to_string()).string(), candidate.headers[0].model,
                  model_version));
}

void check_older_model(const fs::path& directory, const Candidate& candidate,
                       const CheckpointIdentity& identity) {
  const int model = candidate.headers[0].model;
  if (model >= identity.oldest_model_version || identity.accepts_older_model) return;
  throw UsageError(std::format(
      "{} is a checkpoint of model {}, and this program's model {} generates a different world; "
      "add --new-model to continue from its round {}, or resume with the worldfarm that wrote it",
      (directory / candidate.name.to_string()).string(), model, model_version, candidate.round()));
}

struct Slot {
  std::optional<CheckpointName> name;
  std::unique_ptr<CheckpointWriter> file;  ///< null after a sync, or if an earlier job wrote it
};

}  // namespace

struct CheckpointStore::Impl {
  fs::path directory;
  CheckpointIdentity identity;
  Communicator communicator;
  int last_number = 0;
  Slot newer{}, older{};
  std::vector<CheckpointName> synced_names{};  ///< newest first
  /// On the root rank. They are renamed at the first save, so that a failed restore changes
  /// nothing.
  std::vector<CheckpointName> corrupt_names{};
  std::string save_error{};

  fs::path get_path(CheckpointName name) const { return directory / name.to_string(); }

  void rename_checkpoint(CheckpointName name, CheckpointKind kind) const {
    retry_io([&] {
      std::error_code error;
      fs::rename(get_path(name), get_path(name.with_kind(kind)), error);
      if (error) throw_file_error("rename", get_path(name), error.value());
    });
  }

  /// Removes every checkpoint except the two slots and the retained synced ones. Corrupt ones are
  /// removed only if `has_synced`.
  void remove_obsolete_checkpoints(bool has_synced) {
    if (synced_names.size() > max_synced_count) synced_names.resize(max_synced_count);
    for (CheckpointName name : list_checkpoints(directory)) {
      if (name == newer.name || name == older.name || std::ranges::contains(synced_names, name) ||
          (name.kind == CheckpointKind::corrupt && !has_synced)) {
        continue;
      }
      if (name.kind == CheckpointKind::synced) {
        // After a kill during its removal, it must not be mistaken for a damaged synced checkpoint.
        rename_checkpoint(name, CheckpointKind::slot);
        name.kind = CheckpointKind::slot;
      }
      // On NFS, a file that another rank still has open cannot be removed; the next call retries.
      std::error_code ignored;
      fs::remove_all(get_path(name), ignored);
    }
  }

  void create_slot(const StateSnapshot& snapshot) {
    const CheckpointName name{++last_number};
    newer = {name, nullptr};
    run_on_root(communicator, [&] {
      for (; !corrupt_names.empty(); corrupt_names.pop_back())
        rename_checkpoint(corrupt_names.back(), CheckpointKind::corrupt);
      remove_obsolete_checkpoints(/*has_synced=*/false);
      retry_io([&] {
        std::error_code error;
        fs::create_directories(get_path(name), error);
        if (error) throw_file_error("make", get_path(name), error.value());
      });
    });
    communicator.run_collectively([&] {
      newer.file = retry_io([&] {
        return std::make_unique<CheckpointWriter>(
            get_rank_file_path(directory, name, communicator.rank()), hash_bytes(identity.text),
            snapshot);
      });
    });
  }

  /// Call it on the root rank.
  void skip_checkpoint(CheckpointName name, bool is_corrupt, std::string_view reason,
                       const WarningCallback& on_warning) {
    if (is_corrupt) corrupt_names.push_back(name);
    if (on_warning) on_warning(std::format("Passing over a checkpoint: {}", reason));
  }

  /// Verifies the checksums of all data, with the files distributed over the ranks. Returns nullopt
  /// if the checkpoint is corrupt, and throws if it is unreadable. Collective.
  std::optional<SavedState> verify_candidate(const Candidate& candidate,
                                             const WarningCallback& on_warning) {
    const std::vector<CheckpointHeader>& headers = candidate.headers;
    std::vector<float> global_values;
    std::string damage;
    communicator.run_collectively([&] {
      try {
        for (int rank = communicator.rank(); rank < std::ssize(headers);
             rank += communicator.size()) {
          global_values = serialize_global_state(verify_rank_file(directory, candidate.name, rank));
        }
      } catch (const InvalidCheckpointError& error) {
        damage = error.what();
      } catch (const FileError& error) {
        throw_unreadable_checkpoint(error);
      }
    });
    for (const std::string& rank_damage : communicator.all_gather(damage)) {
      if (rank_damage.empty()) continue;
      if (communicator.is_root())
        skip_checkpoint(candidate.name, /*is_corrupt=*/true, rank_damage, on_warning);
      return std::nullopt;
    }
    const auto read_field = [checkpoint_directory = directory, candidate](
                                std::string_view field_name, UntypedField& field) {
      for (int rank = 0; rank < std::ssize(candidate.headers); ++rank) {
        if (candidate.headers[rank].box.intersect(field.box()).empty()) continue;
        get_checkpoint_reader(candidate.name.format)
            .read_field(get_rank_file_path(checkpoint_directory, candidate.name, rank), field_name,
                        field);
      }
    };
    return SavedState{candidate.round(), headers[0].size,
                      deserialize_global_state(broadcast_vector(communicator, global_values)),
                      read_field};
  }
};

CheckpointStore::CheckpointStore(fs::path directory, const CheckpointIdentity& identity,
                                 Communicator communicator)
    : impl_(std::make_unique<Impl>(Impl{std::move(directory), identity, std::move(communicator)})) {
}

CheckpointStore::~CheckpointStore() = default;

std::optional<SavedState> CheckpointStore::restore(const WarningCallback& on_warning) {
  Impl& impl = *impl_;
  std::vector<Candidate> candidates;
  std::vector<CheckpointName> names;
  run_on_root(impl.communicator, [&] {
    const auto skip = [&](CheckpointName name, const InvalidCheckpointError& error) {
      const bool is_torn_slot = name.kind == CheckpointKind::slot &&
                                error.cause == InvalidCheckpointError::Cause::incomplete;
      impl.skip_checkpoint(name, !is_torn_slot, error.what(), on_warning);
    };
    candidates = find_candidates(impl.directory, impl.identity, skip);
    for (const Candidate& candidate : candidates) {
      reject_newer_model(impl.directory, candidate);
      names.push_back(candidate.name);
    }
    for (const CheckpointName name : list_checkpoints(impl.directory))
      impl.last_number = std::max(impl.last_number, name.number);
  });
  impl.last_number = int(impl.communicator.allreduce_max(impl.last_number));
  names = broadcast_vector(impl.communicator, names);
  candidates.resize(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Candidate candidate{names[i], broadcast_vector(impl.communicator, candidates[i].headers)};
    auto state = impl.verify_candidate(candidate, on_warning);
    if (!state) continue;
    run_on_root(impl.communicator,
                [&] { check_older_model(impl.directory, candidate, impl.identity); });
    impl.newer.name = names[i];
    for (const CheckpointName name : std::span(names).subspan(i)) {
      if (name.kind == CheckpointKind::synced) impl.synced_names.push_back(name);
    }
    return state;
  }
  return std::nullopt;
}

void CheckpointStore::save(const StateSnapshot& snapshot) {
  Impl& impl = *impl_;
  std::swap(impl.newer, impl.older);
  if (!impl.newer.file || !impl.newer.file->is_compatible_with(snapshot))
    impl.create_slot(snapshot);
  try {
    impl.newer.file->write(snapshot);
  } catch (const std::runtime_error& error) {
    impl.save_error = error.what();
  }
}

bool CheckpointStore::has_failed() const { return !impl_->save_error.empty(); }

void CheckpointStore::throw_if_failed() const {
  impl_->communicator.run_collectively([&] {
    if (has_failed()) throw std::runtime_error(impl_->save_error);
  });
}

bool CheckpointStore::needs_sync() const { return impl_->newer.file != nullptr; }

void CheckpointStore::sync() {
  Impl& impl = *impl_;
  if (!needs_sync()) return;
  throw_if_failed();
  impl.communicator.run_collectively(
      [&] { std::exchange(impl.newer.file, nullptr)->sync_and_close(); });
  const CheckpointName slot_name = *impl.newer.name;
  impl.newer.name = slot_name.with_kind(CheckpointKind::synced);
  impl.synced_names.insert(impl.synced_names.begin(), *impl.newer.name);
  run_on_root(impl.communicator, [&] {
    sync_path(impl.get_path(slot_name));
    impl.rename_checkpoint(slot_name, CheckpointKind::synced);
    sync_path(impl.directory);
    sync_path(impl.directory.parent_path());
    impl.remove_obsolete_checkpoints(/*has_synced=*/true);
  });
}

bool is_checkpoint(const fs::path& path) { return parse_checkpoint_name(path).has_value(); }

std::optional<int> find_saved_round(const fs::path& directory, const CheckpointIdentity& identity) {
  const std::vector<Candidate> candidates = find_candidates(directory, identity, {});
  return candidates.empty() ? std::nullopt : std::optional(candidates.front().round());
}

}  // namespace worldfarm::storage
