#!/bin/sh
# What depends on how a process is started, seen through ferry-info. Usage: placement-info.sh PROGRAM yes|no (HWLOC)
set -eu
program=$1 hwloc=$2

# Runs the program with only the variables, and under the commands, that follow the status and the pattern.
expect() {
    status=$1 pattern=$2
    shift 2
    output=$(env -i PATH="$PATH" LD_LIBRARY_PATH="${LD_LIBRARY_PATH-}" "$@" "$program" 2>&1) && got=0 || got=$?
    if [ "$got" != "$status" ] || ! echo "$output" | grep -q "$pattern"; then
        printf '%s\n' "With $*, expected status $status and /$pattern/, but got $got and:" "$output"
        exit 1
    fi
}

expect 0 '^threads: *3$' OMP_NUM_THREADS=5 FERRY_MAX_THREADS=3
expect 0 '^threads: *2$' OMP_NUM_THREADS=5 OMP_THREAD_LIMIT=2
expect 0 'policy is off' FERRY_BIND=off
expect 0 'OpenMP binds its threads already' OMP_PROC_BIND=spread FERRY_BIND=compact
expect 0 'OpenMP binds its threads already' OMP_PLACES=threads
expect 0 'OpenMP was told' OMP_PROC_BIND=false
expect 0 '^default device: *the host, because .' OMP_TARGET_OFFLOAD=disabled

expect 1 'FERRY_BIND is "tight"' FERRY_BIND=tight
expect 1 'FERRY_MAX_THREADS is "4x"' FERRY_MAX_THREADS=4x
expect 1 'FERRY_LOCAL_RANK is "-1"' FERRY_LOCAL_RANK=-1
expect 1 'FERRY_LOCAL_RANK is 2, but FERRY_LOCAL_RANKS is 2' FERRY_LOCAL_RANK=2 FERRY_LOCAL_RANKS=2
expect 1 'but FERRY_LOCAL_RANK is not' FERRY_LOCAL_RANK= FERRY_LOCAL_RANKS=2
expect 1 'FERRY_BIND=auto' FERRY_BIND=off FERRY_MAX_THREADS=99999999999

if [ "$hwloc" = no ]; then
    expect 0 'built with HWLOC = no'
else
    last=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    expect 0 '^bound to CPUs'
    expect 0 '^bound to CPUs' OMP_PROC_BIND=false FERRY_BIND=spread
    expect 0 "^bound to CPUs: *$last\$" taskset -c "$last"
    expect 0 "^bound to CPUs: *$last\$" OMP_NUM_THREADS=4 FERRY_BIND=spread taskset -c "$last"
    expect 0 '^bound to CPUs: *0 8$' 'HWLOC_SYNTHETIC=pack:2 core:4 pu:2' OMP_NUM_THREADS=2 FERRY_BIND=spread
    expect 0 '^bound to CPUs: *0 2$' 'HWLOC_SYNTHETIC=pack:2 core:4 pu:2' OMP_NUM_THREADS=2 FERRY_BIND=compact
fi
echo 'ferry-info: passed'
