# From $user_data and $network to a script that writes the stages every_boot, first_boot and final.
# What this does not know is an error, so that no part of a config passes a test untried.

def only($place; $known):
  (keys - $known) as $unknown
  | if $unknown == [] then . else error("unknown key in \($place): \($unknown | join(", "))") end;

def must($condition; $text): if $condition then . else error($text) end;

def put($path; $mode; $redirect):
  @sh "mkdir -p \($path | .[:rindex("/") + 1]); printf %s \(.) " + $redirect + @sh " \($path); chmod \($mode) \($path)";

def put($path; $mode): put($path; $mode; ">");

def lines: map(. + "\n") | add // "";

def command: if type == "array" then @sh else . end;

def file:
  only("write_files"; ["path", "content", "permissions", "owner", "append", "defer"])
  | . as $file
  | (.content // "" | put($file.path; $file.permissions // "0644"; if $file.append then ">>" else ">" end)),
    (select(.owner) | @sh "chown \(.owner) \(.path)");

def authorize($name):
  (lines | put("/home/\($name)/.ssh/authorized_keys"; "600"; ">>")), @sh "chown -R \($name):\($name) /home/\($name)";

# Alpine's /etc/cloud/cloud.cfg describes the default user.
def user($default_keys):
  if . == "default"
  then {name: "alpine", doas: ["permit nopass alpine"], ssh_authorized_keys: $default_keys}
  else . end
  | only("users"; ["name", "doas", "groups", "lock_passwd", "passwd", "hashed_passwd", "shell", "ssh_authorized_keys"])
  | must(.shell // "/bin/sh" | IN("/bin/sh", "/bin/ash"); "the image has no shell \(.shell)")
  | .name as $name
  | @sh "grep -q ^\($name): /etc/passwd || { echo \($name):x:1001:1001::/home/\($name):/bin/sh >>/etc/passwd"
      + @sh "; echo \($name):x:1001: >>/etc/group; echo \($name)':!:1::::::' >>/etc/shadow; }",
    (.hashed_passwd // .passwd // empty | @sh "sed -i \("s|^\($name):[^:]*|\($name):\(.)|") /etc/shadow"),
    # Alpine's sshd, without PAM, refuses even a key for a locked account. So does this one.
    (select(.lock_passwd != false) | @sh "sed -i \("s|^\($name):!*|\($name):!|") /etc/shadow"),
    (.groups // [] | if type == "string" then split(", *"; null) else . end | .[]
      | @sh "grep -q ^\(.): /etc/group || echo \(.):x:900: >>/etc/group"
        + @sh "; sed -i \("/^\(.):/{s/[^:]$/&,/;s/$/\($name)/}") /etc/group"),
    (.doas // empty | lines | put("/etc/doas.conf"; "400"; ">>")),
    (.ssh_authorized_keys // [] | authorize($name));

def mounts:
  (map(. + [null, null, "auto", "defaults,nofail", "0", "2"][length:] | join(" ")) | lines | put("/etc/fstab"; "644"; ">>")),
  (.[] | @sh "mkdir -p \(.[1])"),
  "mount -a";

def network:
  only("network-config"; ["version", "ethernets"])
  | must(.version == 2 and (.ethernets | length) == 1; "network-config must be of version 2, with one NIC")
  | .ethernets[]
  | only("ethernets"; ["match", "set-name", "dhcp4", "dhcp6", "addresses", "gateway4", "routes", "nameservers"])
  | (.match // empty | only("match"; ["macaddress"]) | @sh "grep -qix \(.macaddress) /sys/class/net/eth0/address"),
    (select(.addresses) | @sh "address=\(.addresses[0])\ngateway=\(.gateway4 // .routes[0].via // "")\n"
      | put("/etc/conf.d/networking"; "644")),
    (.nameservers.addresses // empty | map("nameserver " + .) | lines | put("/etc/resolv.conf"; "644"));

def stage($name; commands): [commands] | lines | @sh "printf %s \(.) >\($name)";

$user_data
| must(startswith("#cloud-config\n"); "user-data does not begin with #cloud-config")
| ltrimstr("#cloud-config\n") | fromjson
| only("user-data"; [
    "hostname", "users", "ssh_authorized_keys", "ssh_keys", "ssh_pwauth", "disable_root", "ssh_deletekeys",
    "ssh_genkeytypes", "write_files", "bootcmd", "runcmd", "mounts", "ntp", "package_update", "package_upgrade"
  ])
| must((.package_update or .package_upgrade) | not; "there are no packages to update")
| must(.ntp == null or .ntp.enabled == false; "there is no time server")
| (.ssh_authorized_keys // []) as $default_keys
| stage("every_boot"; .bootcmd // [] | select(. != []) | map(command) | lines | @sh "sh -c \(.)"),
  stage("first_boot";
    (.write_files[]? | select(.defer | not) | file),
    (.mounts // empty | mounts),
    (.hostname // empty | [.] | lines | put("/etc/hostname"; "644")),
    (.users // ["default"] | .[] | user($default_keys)),
    (.ssh_keys // empty | only("ssh_keys"; ["ed25519_private", "ed25519_public"])
      | (.ed25519_private | put("/etc/ssh/ssh_host_ed25519_key"; "600")),
        (.ed25519_public | put("/etc/ssh/ssh_host_ed25519_key.pub"; "644"))),
    (select(.ssh_pwauth == false) | "echo PasswordAuthentication no >>/etc/ssh/sshd_config"),
    ($network | select(. != "") | fromjson | network)),
  stage("final";
    (.write_files[]? | select(.defer) | file),
    (.runcmd // [] | select(. != []) | map(command) | lines | @sh "sh -c \(.)"))
