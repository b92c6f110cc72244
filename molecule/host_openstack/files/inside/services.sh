#!/bin/sh
# Starts and stops the cloud's services. It runs in the cloud's system, where their logs are in /state/log.
# Usage: services.sh start-all | services.sh configure | services.sh start|stop|restart SERVICE...
set -eu
export EVENTLET_NO_GREENDNS=yes

# Puts the config files where the services look for them.
configure() {
    mkdir -p /state/log /state/nova/instances /state/neutron /state/glance /run/mysqld /run/services /etc/libvirt
    for file in keystone/keystone glance/glance-api placement/placement nova/nova neutron/neutron; do
        cat /cloud/etc/common.conf "/cloud/etc/${file%/*}.conf" >"/etc/$file.conf"
        for section in keystone_authtoken neutron nova placement; do
            echo "[$section]" | cat - /cloud/etc/login.conf >>"/etc/$file.conf"
        done
    done
    ln -sf /cloud/ebtables.sh /usr/sbin/ebtables
    cp /cloud/etc/qemu.conf /etc/libvirt
    echo 'auth_unix_rw = "none"' >/etc/libvirt/libvirtd.conf
    # A compute node may not use the databases itself.
    grep -v '^connection = ' /etc/nova/nova.conf >/etc/nova/compute.conf
    for node in fake-1 fake-2; do
        printf '[DEFAULT]\nhost = %s\ncompute_driver = fake.FakeDriver\n' $node >/etc/nova/$node.conf
    done
}

# serve_wsgi PORT SCRIPT
serve_wsgi() {
    exec uwsgi_python3 --http-socket "10.220.0.1:$1" --wsgi-file "$2" --threads 4 --need-app --die-on-term \
        --buffer-size 65535 --add-header 'Connection: close'
}

# serve_module PROGRAM MODULE ARGUMENT...: does what the launcher of that name would.
serve_module() {
    launcher="import sys; sys.argv[0] = '$1'; from $2 import main; sys.exit(main())"
    shift 2
    exec python3 -c "$launcher" "$@"
}

# Becomes the service of this name.
serve() {
    case $1 in
    mariadb) exec mariadbd --defaults-file=/cloud/etc/mariadb.conf ;;
    rabbitmq)
        # Erlang's schedulers would otherwise spin while they wait.
        export RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none'
        export RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_NODE_IP_ADDRESS=127.0.0.1 RABBITMQ_LOGS=-
        exec /usr/lib/rabbitmq/bin/rabbitmq-server
        ;;
    keystone) serve_wsgi 5000 /usr/bin/keystone-wsgi-public ;;
    placement) serve_wsgi 8778 /usr/bin/placement-api ;;
    neutron-*) exec "$1" --config-file /etc/neutron/neutron.conf ;;
    glance-api) serve_module glance-api glance.cmd.api ;;
    nova-*) serve_module "$1" "nova.cmd.${1#nova-}" ;;
    qemu-1) serve_module nova-compute nova.cmd.compute --config-file /etc/nova/compute.conf ;;
    fake-*) serve_module nova-compute nova.cmd.compute --config-file /etc/nova/compute.conf --config-file "/etc/nova/$1.conf" ;;
    *) exec "$1" ;;
    esac
}

is_running() {
    [ -s "/run/services/$1" ] && kill -0 "$(cat "/run/services/$1")" 2>/dev/null
}

answers() {
    curl --silent --max-time 10 --output /dev/null "http://10.220.0.1:$1/"
}

# has_reported SERVICE TABLE TIME-COLUMN CONDITION: whether the database has heard from the service since its start.
has_reported() {
    started=$(date --utc --reference="/run/services/$1" '+%F %T')
    [ -n "$(mariadb --execute="SELECT 1 FROM $2 WHERE $3 >= '$started' AND $4")" ]
}

is_ready() {
    case $1 in
    mariadb) mariadb --execute='SELECT 1' >/dev/null 2>&1 ;;
    rabbitmq) [ -n "$(ss --no-header --listening --tcp 'sport = 5672')" ] ;;
    virtlogd) [ -S /run/libvirt/virtlogd-sock ] ;;
    libvirtd) virsh version >/dev/null 2>&1 ;;
    keystone) answers 5000 ;;
    placement) answers 8778 ;;
    glance-api) answers 9292 ;;
    nova-api) answers 8774 ;;
    neutron-server) answers 9696 ;;
    neutron-*) has_reported "$1" neutron.agents heartbeat_timestamp "agents.binary = '$1' AND host = 'qemu-1'" ;;
    nova-*) has_reported "$1" nova.services last_seen_up "services.binary = '$1'" ;;
    *) has_reported "$1" nova.services last_seen_up "services.binary = 'nova-compute' AND host = '$1'" ;;
    esac
}

start() {
    for service; do
        if ! is_running "$service"; then
            setsid "$0" serve "$service" </dev/null >>"/state/log/$service.log" 2>&1 &
            echo $! >"/run/services/$service"
        fi
    done
}

# Kills each service with its workers. Guests keep running.
stop() {
    for service; do
        if is_running "$service"; then
            kill -KILL "-$(cat "/run/services/$service")"
            while is_running "$service"; do sleep 0.1; done
        fi
    done
}

wait_for() {
    deadline=$(($(date +%s) + 600))
    for service; do
        until is_ready "$service"; do
            if ! is_running "$service" || [ "$(date +%s)" -gt $deadline ]; then
                echo "$service did not start. Its log ends with:" >&2
                tail -n 30 "/state/log/$service.log" >&2
                exit 1
            fi
            sleep 1
        done
    done
}

# A service that finds another one missing waits long before it tries again, or ends. So they start in stages.
start_all() {
    configure
    start mariadb rabbitmq virtlogd libvirtd keystone
    wait_for mariadb
    start placement glance-api
    wait_for rabbitmq keystone placement
    start nova-conductor nova-scheduler nova-api neutron-server
    wait_for virtlogd libvirtd glance-api nova-api neutron-server
    set -- neutron-linuxbridge-agent neutron-dhcp-agent neutron-l3-agent qemu-1 fake-1 fake-2
    start "$@"
    wait_for nova-conductor nova-scheduler "$@"
}

action=$1
shift
case $action in
start-all) start_all ;;
configure) configure ;;
serve) serve "$1" ;;
stop) stop "$@" ;;
start)
    start "$@"
    wait_for "$@"
    ;;
restart)
    stop "$@"
    start "$@"
    wait_for "$@"
    ;;
*)
    echo "There is no action $action." >&2
    exit 2
    ;;
esac
