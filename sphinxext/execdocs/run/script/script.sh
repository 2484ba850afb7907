# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# What a downloaded script needs beside shared.sh. A script gets only the paragraphs whose
# functions it names, so a paragraph may hold no blank line.

# Sets this shell up. Descriptor 251 is the reader's keyboard, and 253 their standard error.
# 245 and 246 each hold one line, which any process can take to mark a failure: a signal from
# a subshell may be lost, and `||` may hide a status. A retry refills 246, but never 245.
doc_begin() {
    local copy
    exec 253>&2 251<&0 246<<<ok 245<<<ok
    # Use bash's own copy of standard error. Programs do not inherit it, so no daemon holds it open.
    # A device needs none, and an inherited descriptor may have /dev/null open only for reading.
    for copy in {10..19}; do
        [[ -c /dev/fd/253 || ! /dev/fd/$copy -ef /dev/fd/253 ]] || { exec 253>&"$copy" && break; }
    done 2>/dev/null
    exec 254>&253
    shopt -s expand_aliases
    doc_stop='exit "$doc_failed"' doc_title='' doc_finished='' doc_capturing='' doc_interrupted=''
    doc_endings=() doc_engines=() doc_watchers=()
    doc_scratch=$(command -p mktemp -d || command -p mktemp -d -p /dev/shm) || exit
    export doc_scratch
    doc_at_exit 0 doc_end
    trap 'doc_interrupt 130' INT
    trap 'doc_interrupt 143' TERM HUP
    doc_watch
}
# Ends the script. An inner shell may hear of one Ctrl-C twice, from the engine and from
# doc_end_with_outer, and the second signal must not cut its cleanup steps short.
doc_interrupt() { # STATUS
    [[ -z $doc_interrupted || -z ${doc_proof-} ]] || return 0
    doc_interrupted=1
    exit "$1"
}
# Starts a step. With no terminal, its input is a command that fails. A shell that the script did
# not expect to open then runs that command, instead of exiting as if all were well.
doc_step() { # TITLE [EXPECTED_STATUS]
    doc_still_sound || exit 1
    doc_title=$1 doc_allowed=${2-} doc_met='' doc_why='' doc_where=''
    [[ -t 251 ]] || exec <<<'echo "This script cannot follow you into that shell." >&2; exit 97'
}
# Says which step failed, why, and at which command.
doc_report() { # STATUS LINE REASON
    local reason=$3 place=${doc_heading:+ in the section \"$doc_heading\"}
    doc_release
    [[ $reason != "exit status $1" ]] || reason+=', expected 0'
    echo "${doc_title:-The script} failed$place: $reason" >&253
    doc_show_command "$2" >&253
    read -r -u 246 || :
}
# Prints the command at a line of this script, with the lines that continue it.
doc_show_command() {
    local lines first last continued='[\\|]$'
    [[ $1 = [1-9]* && $1 != *[!0-9]* ]] || return 0
    mapfile -t -O 1 lines <<<"$doc_text"
    for ((first = $1; first > 1; first--)); do [[ ${lines[first - 1]-} =~ $continued ]] || break; done
    for ((last = $1; ; last++)); do [[ ${lines[last]-} =~ $continued ]] || break; done
    [[ ${lines[first]-doc_} != doc_* ]] || return 0
    lines=("${lines[@]:first:last - first + 1}")
    echo '  command:'
    printf '    %s\n' "${lines[@]//; doc_piped/}"
}
# Fails if any process has marked a failure since the last call.
doc_still_sound() {
    if read -r -u 246 doc_each; then exec 246<<<ok; else doc_failed=1 && exec 246<<<ok && return 1; fi
}
doc_note() { :; } # a subshell's failure is reported by the shell that waits for it
# Reports a failed command substitution, whose status bash drops, and signals the main shell.
doc_dropped() {
    [[ -n ${doc_left-} ]] || read -r -u 245 || :
    doc_report "$@"
    kill -URG "$$"
}
# Shows any output that doc_capture has held back.
doc_release() {
    [[ -n $doc_capturing ]] || return 0
    doc_capturing=''
    exec >&247 2>&248 247>&- 248>&-
    command -p cat "$doc_scratch/output"
}
# However the script ends: runs the cleanup steps, stops what it started, and gives the verdict.
doc_end() {
    local status=$doc_exit ending
    trap - EXIT URG
    kill "${doc_watchers[@]}" 2>/dev/null || :
    doc_release
    exec 2>&253
    doc_still_sound && [[ -n $doc_finished ]] || status=$((status ? status : 1))
    if [[ -n $doc_interrupted ]]; then
        [[ -n ${doc_proof-} ]] || echo 'Interrupted. Stopping what this script has started.' >&2
    elif [[ -z $doc_finished$doc_failed ]]; then
        doc_report "$status" 0 "it ended the shell"
    fi
    for ending in "${doc_endings[@]}"; do
        doc_failed=''
        exec 246<<<ok
        # Unlike `( )`, this kind of subshell still knows the jobs, so `kill %1` works.
        { ending=$(exec >&244 244>&- && doc_note() { doc_report "$@"; } && "$ending"); } 244>&1
    done
    ((status == 0)) || doc_stop_containers
    [[ -z $doc_interrupted ]] || doc_signal_family TERM "$$" 2>/dev/null || : # jobs ignore Ctrl-C
    doc_stop_jobs
    [[ -z ${doc_exits[3 * $$ + 1]-} ]] || (eval "${doc_exits[3 * $$ + 1]}")
    read -r -u 245 || status=$((status ? status : 1))
    if [[ -n ${doc_proof-} ]]; then doc_tell_outer "$status"; else doc_conclude "$status" || status=$?; fi
    command -p rm -rf "$doc_scratch"
    exit "$status"
}
# Prints the table of figures and the verdict. Returns 1 if a figure was worse than expected,
# and 2 if something could not be checked.
doc_conclude() { # STATUS
    if [[ -s $doc_scratch/figures ]]; then
        printf '\n%10s %10s %7s  %-12s  %s\n' Yours Expected Change Verdict Figure
        command -p cat "$doc_scratch/figures"
    fi
    if (($1)); then
        [[ ! -s $doc_scratch/figures ]] || printf '\nFAILED: the script did not reach its end.\n'
        return "$1"
    elif [[ -s $doc_scratch/worse ]]; then
        printf '\nFAILED: every step ran, but these figures are worse than expected.\n'
        command -p cat "$doc_scratch/worse" && return 1
    elif [[ -s $doc_scratch/unchecked ]]; then
        printf '\nNOT A PASS: nothing failed, but this could not be checked.\n'
        command -p cat "$doc_scratch/unchecked" && return 2
    elif [[ -s $doc_scratch/figures && $(<"$doc_scratch/figures") = *'  not compared  '* ]]; then
        printf '\nEvery step ran. The page has no reference for the figures marked "not compared".\n'
    elif [[ -s $doc_scratch/figures ]]; then
        printf '\nPASSED: every figure is as expected, within the tolerance.\n'
    fi
}
# In a container or other inner shell: hands its results to doc_follow, outside.
doc_tell_outer() { # STATUS
    local kind line
    for kind in figures worse unchecked; do
        [[ -e $doc_scratch/$kind ]] || continue
        while IFS='' read -r line; do echo "$doc_proof:$kind:$line"; done <"$doc_scratch/$kind"
    done
    if (($1)); then echo "$doc_proof:failed:"; else echo "$doc_proof:passed:"; fi
}
# Stops the containers that have this run's label, or that it had Compose start. It removes none.
doc_stop_containers() {
    local engine label spared id IFS=$' \n'
    for engine in "${doc_engines[@]}"; do
        while read -r label spared; do
            for id in $($engine ps --all --quiet --filter "label=$label" </dev/null || :); do
                [[ " $spared " = *" $id "* ]] || $engine stop -t 3 "$id" </dev/null &>/dev/null || :
            done
        done <"$doc_scratch/labels"
    done
}
# Asks each background job to stop, and kills those that are left after ten seconds.
doc_stop_jobs() {
    local job patience IFS=$'\n'
    for job in $(jobs -p); do kill -- "-$job" || kill "$job" || :; done
    for ((patience = 100; patience; patience--)); do
        doc_any_job_runs || return 0
        command -p sleep 0.1
    done
    for job in $(jobs -p); do kill -KILL -- "-$job" || kill -KILL "$job" || :; done
} 2>/dev/null
# Whether a job is still running. It asks /proc too, since `jobs` can go on listing one that ended
# just as a signal came.
doc_any_job_runs() {
    local line
    while IFS='' read -r line; do
        [[ ! $line =~ ^(\[[0-9]+\])?[-+\ ]+([0-9]+) || ! -e /proc/${BASH_REMATCH[2]} ]] || return 0
    done <<<"$(jobs -lr)"
    return 1
}

# Shows the heading that the next steps stand under.
doc_section() {
    doc_heading=$1
    printf '\n== %s\n' "$1" >&253
}

# Keeps the script from passing, since a failure could go unseen.
doc_unchecked() { # LINE REASON
    echo "${doc_title-}: $2" >>"${doc_scratch:?}/unchecked"
}

# Chooses a label for this run's containers. A program in a container may ignore Ctrl-C, and bash
# would wait for it, so a watcher stops the containers if the script is still there 3 seconds on.
doc_label_containers() { # ENGINE...
    doc_engines=("$@")
    export doc_label="execdocs.script=$$-$RANDOM$RANDOM$RANDOM"
    echo "$doc_label" >"$doc_scratch/labels" # each line: a label, then any containers to spare
    doc_watchers+=("$(
        trap - ERR
        {
            trap 'command -p sleep 3; doc_stop_containers' INT HUP
            while [[ -e /proc/$$ ]]; do command -p sleep 1; done
        } </dev/null >/dev/null 2>&1 253>&- 254>&- &
        echo "$!"
    )")
}

# Compose takes no label, so this notes its project, and which of that project's containers run
# already. It prints nothing, and is called from within the command so that it has the same folder.
doc_note_project() { # ENGINE COMPOSE_WITH_ITS_OPTIONS
    local name label running IFS=$' \n'
    name=$(eval "$2 config" | command -p sed -n 's/^name: "\{0,1\}\([^"]*\).*/\1/p') || return 0
    label=com.docker.compose.project=$name
    running=$($1 ps --quiet --filter "label=$label") || return 0
    [[ -z $name ]] || echo "$label ${running//$'\n'/ }" >>"$doc_scratch/labels"
} </dev/null 2>/dev/null

doc_exited_as_promised() {
    [[ -n $doc_met ]] || { doc_why="exit status 0, but the page says $doc_allowed" && return 1; }
}

# Holds output back, for comparing it with the page's.
doc_capture() {
    local status=$?
    exec 247>&1 248>&2 >"$doc_scratch/output" 2>&1
    doc_capturing=1 doc_captured=$((BASH_LINENO[0] + 1))
    return "$status"
}
# Fails unless that output is the text on this function's input. Comments at the end of that text
# may be the writer's own words, and LINES says how many lines they take. With a second argument,
# output that does not start with `#` is not compared.
doc_expect() { # [LINES [if-a-comment]]
    local status=$? expected got shorter spare indent=$'\n    '
    expected=$(doc_as_seen)
    doc_release
    got=$(doc_as_seen <"$doc_scratch/output") shorter=$expected
    [[ -z ${2-} || $got = '#'* ]] || return "$status"
    for ((spare = ${1-0}; spare >= 0; spare--)); do
        ! doc_matches "$shorter" "$got" || return "$status"
        shorter=$(command -p sed '$d' <<<"$shorter")
    done
    got=$(command -p tail -n 20 <<<"${got:-(nothing)}") doc_where=${doc_captured-}
    doc_why=$'the output is not what the page shows\n  expected:'$indent${expected//$'\n'/$indent}
    doc_why+=$'\n  got:'$indent${got//$'\n'/$indent}
    return 1
}
# In the expected text, `...` stands for any text, and alone on a line for any number of lines.
doc_matches() { # EXPECTED OUTPUT
    local LC_ALL=C newline=$'\n' piece first=1
    local pattern=${1:+$newline}$1$newline rest=${2:+$newline}$2$newline
    while [[ $pattern = *...* ]]; do
        piece=${pattern%%...*} pattern=${pattern#*...}
        [[ -z $first || $rest = "$piece"* ]] || return 1
        [[ $rest =~ "$piece"(.*) ]] || return 1
        rest=${BASH_REMATCH[1]} first=''
        [[ $piece != *$'\n' || $pattern != $'\n'* ]] || rest=$'\n'$rest
    done
    [[ $rest = "$pattern" || (-z $first && $rest = *"$pattern") ]]
}
# Text as a terminal leaves it: no colour, no overwritten progress bar, no trailing space.
doc_as_seen() {
    local line before begun='' escape=$'\e(\\[[0-?]*[ -/]*[@-~]|][^\a\e]*(\a|\e\\\\)|\\(B)'
    while IFS='' read -r line || [[ -n $line ]]; do
        [[ $line != *": line "* || ! $line =~ ^("$0"|bash|environment|main):\ (eval:\ )?line\ [0-9]+:(.*) ]] ||
            line=bash:${BASH_REMATCH[3]}
        while [[ $line = *$'\e'* && $line =~ $escape ]]; do line=${line//"${BASH_REMATCH[0]}"/}; done
        while [[ $line = *$'\t'* ]]; do
            before=${line%%$'\t'*} line=${line#*$'\t'}
            printf -v line '%s%*s%s' "$before" "$((8 - ${#before} % 8))" '' "$line"
        done
        while [[ $line = *[$' \r'] ]]; do line=${line%?}; done
        begun=${begun:-${line##*$'\r'}}
        [[ -z $begun ]] || printf '%s\n' "${line##*$'\r'}"
    done
}

# Notes when the script starts, and which of the files to be saved do not exist yet.
doc_protect() { # PATH...
    local path
    for path; do doc_note_if_absent "$path"; done
    doc_began=$(TZ=UTC0 command -p stat -c %z "$doc_scratch")
    command -p sleep 0.011 # the kernel's clock for files moves in ticks
}
doc_note_if_absent() {
    [[ -e $1 ]] || doc_absent+=$'\n'$(doc_place_of "$1")$'\n'
}
# A file's folder by its inode, which is the same where a container mounts it, and then its name.
doc_place_of() {
    local folder=.
    [[ $1 != */* ]] || folder=${1%/*}/
    echo "$(command -p stat -Lc %d:%i -- "$folder" 2>/dev/null || :)/${1##*/}"
}

# Saves its input under a name, but never over a file of yours that has other text.
doc_save() { # PATH [SHA-256 OF ANOTHER VERSION THAT THE PAGE SAVES]...
    local digest
    command -p cat >"$doc_scratch/text" || return
    if [[ -f $1 ]] && ! doc_is_the_scripts "$(command -p realpath -- "$1")"; then
        digest=$(command -p sha256sum <"$1") || return
        [[ $(command -p sha256sum <"$doc_scratch/text") != "$digest" ]] || return 0
        [[ " ${*:2} " = *" ${digest%% *} "* ]] || {
            doc_why="$(command -p realpath -- "$1") exists, with other text than the page's."
            doc_why+=' It is left as it is. Move it away, or run this script in an empty folder.'
            return 1
        }
    fi
    [[ $1 != ?*/* ]] || command -p mkdir -p -- "${1%/*}" || return
    doc_note_if_absent "$1"
    command -p cat "$doc_scratch/text" >"$1"
}
# Whether a step made the file, or it came with the image of a container that a step started.
# Being new is not enough: `sed -i` makes a new file of one of yours. Its name must also have been
# free, or its folder be new too.
doc_is_the_scripts() { # REAL_PATH
    local mount
    if [[ ${doc_absent-} = *$'\n'"$(doc_place_of "$1")"$'\n'* ]]; then
        [[ $(doc_age_of "$1") = old ]] || return 0
    elif [[ $(doc_age_of "$1") = new && $(doc_age_of "${1%/*}/") = new ]]; then
        return 0
    fi
    [[ -n ${doc_in_new_container-} ]] || return 1
    while IFS=' ' read -r _ _ _ _ mount _; do
        [[ $1/ != "$(printf %b "${mount//\\/\\0}")"/* ]] || return 1
    done </proc/self/mountinfo
}
# Prints `new` if it was made since the script began, `old` if before, and nothing if the file
# system keeps no time of birth.
doc_age_of() {
    local made LC_ALL=C
    made=$(TZ=UTC0 command -p stat -c %w -- "$1")
    [[ $made = [0-9]* && -n ${doc_began-} ]] || return 0
    if [[ $made > $doc_began ]]; then echo new; else echo old; fi
}

doc_need_python() {
    command -v python3 >/dev/null || { doc_why='it needs python3, to judge its figures' && return 1; }
}

# Judges the reports that the step wrote. The table comes at the end. A figure that is only worse
# than expected fails the script then, so that the later steps still give theirs.
doc_judge() { # OPTION... NAME
    local status=0 reasons
    reasons=$(doc_judge_program | python3 -I - "$@" "${doc_files[@]}" 2>&1 >"$doc_scratch/rows") ||
        status=$?
    if ((status == 0 || ${doc_left:-0} == 0)); then # no further try will replace these figures
        command -p cat "$doc_scratch/rows" >>"$doc_scratch/figures"
        ((status != 3)) || { echo "$reasons" >>"$doc_scratch/worse" && status=0; }
    fi
    ((status == 0)) || { doc_why=$reasons && return 1; }
}

# Runs a step again while it fails.
doc_retry() { # TIMES FUNCTION
    local doc_left doc_status doc_earlier=("${!doc_jobs[@]}")
    for ((doc_left = $1; doc_left >= 0; doc_left--)); do
        doc_failed=''
        exec 246<<<ok
        eval "$2"
        doc_status=$doc_failed doc_failed=''
        [[ -n $doc_status ]] || return 0
        # No retry undoes the failure of an earlier step's job.
        for doc_each in "${doc_earlier[@]}"; do [[ -z ${doc_lost[doc_each]-} ]] || break 2; done
    done
    doc_failed=$doc_status
    return "$doc_status"
}

# Before a server starts: fails if its check succeeds for 5 seconds, since another then answers it.
doc_not_served_yet() { # CHECK
    local doc_limit=$((SECONDS + 5)) doc_answer
    while ((SECONDS < doc_limit)); do
        read -r -t 5 doc_answer < <( (eval "$1") >/dev/null 2>&1 </dev/null && echo yes || :) ||
            { ((SECONDS < doc_limit)) || doc_signal_family TERM "$!" 2>/dev/null; return 0; }
        command -p sleep 0.25
    done
    doc_why="\`$1\` succeeds before this server has started. Stop whatever answers it."
    return 1
}

# Tries the check until it succeeds. Gives up if a server fails first.
doc_await() { # SECONDS CHECK
    local doc_limit=$((SECONDS + $1))
    until (eval "$2") >/dev/null 2>&1 </dev/null; do
        doc_check_jobs || return
        ((SECONDS < doc_limit)) || { doc_why="not ready after $1 seconds" && return 1; }
        command -p sleep 0.5
    done
    doc_newest=-9
}

doc_confirm_reboot() {
    local answer=''
    echo -n "The next step reboots this machine. Reboot now? [y/N] " >&253
    read -r answer <&251 || echo >&253
    [[ $answer = [yY]* ]] || { doc_why="you did not agree to the reboot, so it has not run" && return 1; }
}

# Runs a function that opens a shell, and has that shell run the steps on this function's input.
# The shell answers in lines that hold a random word, and has to say that it ran them all.
doc_follow() {
    local doc_word="doc$$x$RANDOM$RANDOM"
    doc_release
    command -p rm -f "$doc_scratch"/{begun,passed,failed}
    {
        echo '[ -z "$BASH" ] || set +o emacs +o vi +o history; PS1= PS2='
        echo "exec bash -c 'doc_text=\$(cat <&9); eval \"\$doc_text\"' 9<<'$doc_word' 8<&0 </dev/null"
        # shellcheck disable=SC2046
        (IFS=$'\n' && declare -f $(compgen -A function doc_))
        alias doc_stopping doc_detached doc_detached_job 2>/dev/null || :
        declare -p doc_unwind doc_trap doc_interpreter doc_since doc_before doc_folder 2>/dev/null || :
        declare -p doc_fresh doc_heading doc_absent doc_began 2>/dev/null || :
        echo "$doc_fresh doc_proof=$doc_word; doc_begin; doc_title=$(printf %q "$doc_title")"
        echo '[[ ! -r ~/.bashrc ]] || . <(doc_as_interactive ~/.bashrc); doc_watch'
        echo 'echo "$doc_proof:begun:"; doc_end_with_outer'
        command -p cat
        echo "$doc_word"
    } >"$doc_scratch/steps"
    "$1" < <(exec 2>/dev/null 253>&- 254>&- && doc_feed_inner) | doc_hear_inner
    local status=${PIPESTATUS[0]}
    if [[ -e $doc_scratch/failed ]]; then # the inner shell has said why
        doc_failed=$((status ? status : 1)) doc_why='a step failed'
        return "$doc_failed"
    fi
    ((status == 0)) || return "$status"
    [[ -e $doc_scratch/passed ]] || { doc_why="no shell ran the steps that were meant for it" && return 1; }
}
# Sends the steps, then a space each second, as a sign that this script still runs. If no shell
# has begun in a minute, the input ends, since some other program may be waiting for that.
doc_feed_inner() {
    local limit=$((SECONDS + 60))
    command -p cat "$doc_scratch/steps"
    until [[ -e $doc_scratch/begun ]]; do
        [[ -d $doc_scratch ]] && ((SECONDS < limit)) || return 0
        command -p sleep 0.02
    done
    while [[ -e /proc/$$ ]] && printf ' '; do command -p sleep 1; done
}
# Shows the inner shell's output, and keeps its answers. Outlives Ctrl-C, to show its cleanup too.
doc_hear_inner() {
    local line answer
    trap '' INT
    while IFS='' read -r line || [[ -n $line ]]; do
        if [[ $line = *"$doc_word":* ]]; then
            printf %s "${line%%"$doc_word":*}"
            answer=${line#*"$doc_word":} answer=${answer%$'\r'}
            printf '%s\n' "${answer#*:}" >>"$doc_scratch/${answer%%[!a-z]*}"
        else
            printf '%s\n' "$line"
            [[ -e $doc_scratch/begun ]] || printf '%s\n' "$line" >>"$doc_scratch/output"
        fi
    done
}
# Ctrl-C may not reach an inner shell, so that shell ends itself when doc_feed_inner's spaces stop.
doc_end_with_outer() {
    ! read -r -n 1 -t 5 -u 8 || doc_watchers+=("$(
        trap - ERR
        {
            while read -r -n 1 -u 8; do :; done
            doc_signal_family TERM "$$"
            command -p sleep 5
            doc_signal_family KILL "$$"
        } >/dev/null 2>&1 253>&- 254>&- &
        echo "$!"
    )")
    exec 8<&-
}

# Signals a process and all that descend from it, but for the one that calls this.
doc_signal_family() { # SIGNAL PID
    local found children threads running
    doc_find_processes "$2"
    kill "-$1" "${found[@]:$2 == BASHPID}"
}
