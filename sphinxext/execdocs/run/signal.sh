# shellcheck shell=bash
# processes.py for the inside of a container, which the runner cannot signal from the host.
# Usage: SHELL_PID SIGNAL SINCE WAIT [SPARED_PID...]
# Signals what the shell started at or after tick SINCE, and waits WAIT seconds for it to end.
shell=$1 signal=$2 since=$3 end=$((SECONDS + $4)) spared=" ${*:5} "
declare -A children
for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" || continue
    read -r -a field <<<"${line##*) }"
    pid=${line%% *} parent=${field[1]}
    [[ $parent = "$shell" ]] && [[ ${field[19]} -lt $since || $spared = *" $pid "* ]] && continue
    children[$parent]+=" $pid"
done
read -r -a found <<<"${children[$shell]-}"
for ((next = 0; next < ${#found[@]}; next++)); do
    read -r -a more <<<"${children[${found[next]}]-}"
    found+=("${more[@]}")
done
((since == 0)) || kill -URG "$shell"
kill "-$signal" "${found[@]}"
for pid in "${found[@]}"; do
    while ((SECONDS < end)) && read -r line <"/proc/$pid/stat" && [[ ${line##*) } != Z* ]]; do
        sleep 0.1
    done
done
