#!/bin/sh
# Makes the cloud's databases and keys in /state, and fills them. It runs once, in the cloud's system.
set -eu
services.sh configure
mariadb-install-db --defaults-file=/cloud/etc/mariadb.conf --skip-test-db >/dev/null
services.sh start mariadb
for database in keystone glance placement nova_api nova_cell0 nova neutron; do
    mariadb --execute="CREATE DATABASE $database"
done

neutron-db-manage --config-file /etc/neutron/neutron.conf upgrade heads &
neutron_migration=$!

keystone-manage db_sync
keystone-manage fernet_setup --keystone-user root --keystone-group root
keystone-manage bootstrap --bootstrap-username service --bootstrap-project-name service \
    --bootstrap-password service-secret-4c1e9b --bootstrap-region-id RegionOne \
    --bootstrap-public-url http://10.220.0.1:5000/v3 --bootstrap-internal-url http://10.220.0.1:5000/v3
glance-manage --config-file /etc/glance/glance-api.conf db_sync
placement-manage db sync
nova-manage api_db sync
nova-manage cell_v2 map_cell0
nova-manage cell_v2 create_cell --name cell1
nova-manage db sync
wait $neutron_migration

services.sh start keystone
python3 /cloud/populate.py identity
services.sh start-all
nova-manage cell_v2 discover_hosts

# Neutron binds a port only on a host with a live agent. The fake nodes have nothing to plug in, so each gets a copy
# of the real agent's record, which never grows old.
for node in fake-1 fake-2; do
    mariadb neutron <<END
INSERT INTO agents (id, agent_type, \`binary\`, topic, host, created_at, started_at, heartbeat_timestamp, configurations)
SELECT UUID(), agent_type, \`binary\`, topic, '$node', created_at, started_at, '2200-01-01', configurations
FROM agents WHERE \`binary\` = 'neutron-linuxbridge-agent' AND host = 'qemu-1'
END
done
python3 /cloud/populate.py resources

mariadb-admin shutdown
while pgrep --exact mariadbd >/dev/null; do sleep 0.2; done
# These files describe processes and namespaces that end now.
services.sh stop neutron-dhcp-agent neutron-l3-agent
rm -rf /state/neutron
