// The interfaces that `worldfarm submit` uses: partition queries, job sizing and submission.
#pragma once

#include "worldfarm/slurm/job_sizing.hpp"
#include "worldfarm/slurm/partition.hpp"
#include "worldfarm/slurm/pending_reason.hpp"
#include "worldfarm/slurm/submission.hpp"
