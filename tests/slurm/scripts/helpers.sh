# shellcheck shell=bash disable=SC2034
# Arguments and functions that the Slurm test scripts share. Source assertions.sh first.

template_directory=$WORLDFARM_SOURCE/jobs
long_run=(--size 64x32 --rounds 10000000 --seed 1)
two_nodes=(--slurm.nodes 2 --slurm.ranks-per-node 1)

# submit_job ARGUMENT...: runs `worldfarm submit`, and prints the job ID.
submit_job() {
  worldfarm submit "$@" | sed -n 's/^Submitted job //p' | grep .
}

# submit_template COMMAND ARGUMENT...: submits jobs/COMMAND.sbatch, and prints the job ID.
submit_template() {
  sbatch --parsable --ntasks-per-node=1 "$template_directory/$1.sbatch" "${@:2}"
}

# get_job_result JOB_ID: prints the job's state, restart count and exit code.
get_job_result() {
  scontrol show job "$1" | grep -oE '(JobState|Restarts| ExitCode)=\S+' | xargs
}

# is_past_round DIRECTORY ROUND
is_past_round() {
  local round
  round=$(worldfarm info "$1" 2>/dev/null | jq -e .round) && ((round > $2))
}

# A requeued job normally waits until its old credential expires. This starts it early, after a
# pause: Slurm records the revocation to the second, and the new credential must be later.
start_requeued_jobs() {
  local job_id
  for job_id in $(squeue -h -r -t PD -o '%i %r' | sed -n 's/ BeginTime//p'); do
    sleep 2
    scontrol update job="$job_id" StartTime=now || true
  done
}

wait_for_empty_queue() {
  local queue
  while queue=$(squeue -h) || fail 'squeue failed'; [[ -n $queue ]]; do
    start_requeued_jobs
    sleep 0.1
  done
}

# write_program PATH: writes a bash script, whose body is the standard input.
write_program() {
  mkdir -p "$(dirname "$1")"
  { echo '#!/bin/bash' && cat; } >"$1"
  chmod +x "$1"
}

# get_job_field JOB_ID FIELD: prints a field of `scontrol show job`, for an array its first record.
get_job_field() {
  scontrol show job "$1" | grep -oP "(^| )$2=\K\S+" | sed -n 1p
}

# has_requeued JOB_ID
has_requeued() {
  (($(get_job_field "$1" Restarts) > 0))
}

# get_rank_pid DIRECTORY: prints the PID of a rank that has this absolute path as an argument.
get_rank_pid() {
  pgrep -of "^[^ ]*worldfarm (run|resume) (.* )?$1( |$)"
}
