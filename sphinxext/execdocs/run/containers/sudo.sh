# shellcheck shell=bash disable=SC2154
# `sudo` for a container's root. As the real one does, it drops the variables that the page sets
# or requires. It keeps the others that the container started with, such as a proxy's.

((EUID == 0)) || exec /usr/bin/sudo "$@"
user=root login='' shell='' keep='' named='' variables=()
while [[ ${1-} = -* ]]; do
    option=$1
    shift
    case $option in
    --) break ;;
    --user=*) user=${option#*=} ;;
    --user) user=$1 && shift ;;
    --login) login=-l ;;
    --shell) shell=1 ;;
    --preserve-env) keep=1 ;;
    --preserve-env=*) named+=,${option#*=} ;;
    --non-interactive | --set-home | --stdin | --validate) ;;
    *)
        [[ $option =~ ^-([EHSiknsv]*)(u(.*))?$ ]] || { echo "sudo: $option is not supported here" >&2 && exit 1; }
        [[ ${BASH_REMATCH[1]} != *E* ]] || keep=1
        [[ ${BASH_REMATCH[1]} != *i* ]] || login=-l
        [[ ${BASH_REMATCH[1]} != *s* ]] || shell=1
        [[ -z ${BASH_REMATCH[2]} ]] || user=${BASH_REMATCH[3]:-$1}
        [[ ${BASH_REMATCH[2]} != u ]] || shift
        ;;
    esac
done

if [[ -z $keep ]]; then
    variables=(-i)
    while IFS='' read -r -d '' each; do
        [[ $required = *" ${each%%=*} "* ]] || variables+=("$each")
    done <"/proc/$first_shell/environ"
    for each in ${named//,/ }; do
        [[ -z ${!each+set} ]] || variables+=("$each=${!each}")
    done
fi
variables+=(SUDO_USER=root SUDO_UID=0 SUDO_GID=0)
while [[ ${1-} =~ ^[A-Za-z_][A-Za-z0-9_]*= ]]; do variables+=("$1") && shift; done

command=()
(($# == 0)) || command=(-c "$(printf '%q ' "$@")")
if [[ $user != root ]]; then
    set -- su $login -s "$BASH" "${command[@]}" "$user"
elif [[ -n $login$shell ]]; then
    set -- "$BASH" $login "${command[@]}"
fi
(($# == 0)) || exec env "${variables[@]}" "$@"
