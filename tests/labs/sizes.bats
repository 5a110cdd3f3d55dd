#!/usr/bin/env bats
# The sizes that labs choose follow the caches of the machine.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers

# caches LINE SIZE...: describes L1, L2 and so on to the labs' binaries.
caches() {
    local cpu level size folder
    for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
        level=0
        for size in "${@:2}"; do
            folder=$cpu/cache/index$level level=$((level + 1))
            system_file "$folder/level" $level
            system_file "$folder/type" Unified
            system_file "$folder/size" "$size"
            system_file "$folder/coherency_line_size" "$1"
        done
    done
}

@test "the default sizes of labs 05, 07 and 10 follow the caches, as does that of lab 03" {
    cache=/sys/devices/system/cpu/cpu0/cache/index0
    sizes() {
        system_file $cache/level "${3-2}"
        system_file $cache/type Unified
        system_file $cache/size "$1"
        system_file $cache/coherency_line_size "$2"
        system_file $cache/ways_of_associativity 16
        for lab in ${4-05 07 10}; do taskset -c 0 "bin/$lab" --help; done | tr -d '\n' |
            grep -oE '\(default +[0-9]+' | tr -cd '0-9\n' | xargs
    }
    need taskset
    is "$(sizes 256K 64)" "2097152 32768 2097152"
    is "$(sizes 2048K 64)" "8388608 98304 4194304"
    is "$(sizes 16384K 128)" "16777216 262144 33554432"
    is "$(sizes 32K 64 1 03) $(sizes 48K 64 1 03) $(sizes 128K 128 1 03)" "3072 5120 13312"
    is "$(sizes 32768K 64 3 05)" 8388608
}

@test "lab 12's ring fills half of L1, whatever the size of a line" {
    caches 128 128K 16384K
    run -0 --separate-stderr env LAB_PATIENCE=0 bin/12 --csv --no-counts --variant packed
    is "$(cell packed ns 3)" 512
}

# levels SIZE: the levels whose bandwidth lab 19 measures at that size.
levels() {
    bin/19 "$1" --verify 2>/dev/null | sed -n -E 's/^load_(l.|memory) is right/\1/p' | xargs
}

@test "lab 19 leaves out each level that the size does not reach" {
    caches 64 32K 256K 2048K
    is "$(levels 4K), $(levels 64K), $(levels 256K), $(levels 1M)" "l1, l1 l2, l1 l2 l3, l1 l2 l3 memory"
    refuses 1 "fit a nearer cache" bin/19 4K --variant load_memory
    caches 64 32K 1024K 1536K
    is "$(levels 1M)" "l1 l2 memory"
}
