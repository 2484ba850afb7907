# shellcheck shell=bash
# Makes a new container behave as a reader's machine would, then becomes the scenario's shell.
# The arguments are the text of sudo.sh, and the names that the steps require with `env=`.

mkdir -p /etc/execdocs /work /usr/local/bin && cd /work || exit
# Docker copies files in under their owner on the host. A folder that the user mounts is not ours.
[[ $(</proc/self/mountinfo) = *' /work'[\ /]* ]] || chown -hR 0:0 /work
[[ :$PATH: = *:/usr/local/bin:* ]] || PATH=/usr/local/bin:$PATH
export USER=root LOGNAME=root SHELL=$BASH

install_program() { # NAME CODE
    rm -f "/usr/local/bin/$1" # it may be a link to the real one
    printf '#!%s\n%s\n' "$BASH" "$2" >"/usr/local/bin/$1"
    chmod 755 "/usr/local/bin/$1"
}
install_program sudo "first_shell=$$ required=' $2 '"$'\n'"$1"

# A reader answers yes to a package manager's question.
export DEBIAN_FRONTEND=noninteractive CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true
export PIP_YES=true npm_config_yes=true APT_CONFIG=/etc/execdocs/apt.conf
{
    echo 'APT::Get::Assume-Yes "true";'
    [[ -z ${SSL_CERT_FILE-} ]] || echo "Acquire::https::CAInfo \"$SSL_CERT_FILE\";"
} >"$APT_CONFIG"
for call in {dnf,microdnf,tdnf,yum}' -y' 'zypper --non-interactive' 'pacman --noconfirm'; do
    [[ ! -x /usr/bin/${call% *} ]] || install_program "${call% *}" "exec /usr/bin/$call \"\$@\""
done

exec "$BASH" --noprofile --norc
