# shellcheck shell=dash
# Finds out what a host has of Kubernetes, before the role kubernetes changes anything.

# look_at_node: says whether the host can become a node, and whether it has the lab's Kubernetes or another.
look_at_node() {
    local ours=/etc/layercost-kubernetes path
    say architecture "$(uname -m)"
    say capabilities "$(sed -n 's/^CapEff:[[:space:]]*//p' /proc/self/status)"
    say other_workloads "$(count_other_workloads)"
    if [ -d "$ours" ]; then
        say ours yes
    fi
    if [ -e "$ours/joined.crt" ]; then
        say joined yes
    fi
    if [ -e /proc/config.gz ] || [ -e "/boot/config-$(uname -r)" ]; then
        say kernel_config yes
    fi
    if [ -d /run/systemd/system ] && command -v apt-get >/dev/null; then
        say installable yes
    fi
    for path in /var/log/pods/* /var/log/containers/*; do
        if [ -e "$path" ] || [ -L "$path" ]; then
            say logs "${path%/*}"
        fi
    done
    for path in /etc/kubernetes /var/lib/kubelet /etc/rancher /var/lib/k0s /var/snap/microk8s \
        /etc/systemd/system/kubelet.service /usr/lib/systemd/system/kubelet.service; do
        if [ -e "$path" ]; then
            say other "$path"
        fi
    done
}
