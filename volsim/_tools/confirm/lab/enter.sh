#!/bin/bash
# The first process of new namespaces. It fills ROOT, makes that the root, runs COMMAND and reaps orphans.
# Usage: enter.sh ROOT COMMAND...
# LAB_READONLY has the paths to show in ROOT, with colons between. LAB_IN_VM is set in the virtual machine.
set -eu
root=$1
shift
mount() { command mount --no-mtab "$@"; }
fresh() { mkdir -p "$2" && mount -t "$1" -o "${3:-rw}" "$1" "$2"; }

mount --rbind "$root" "$root"
cd "$root"
mkdir -p etc var/log var/lib
for name in bin lib lib64; do ln -sfn "usr/$name" "$name"; done
[ -d sbin ] || ln -s usr/sbin sbin # a node has its own, with only its mount helpers
ln -sfn /run var/run
fresh tmpfs run
fresh tmpfs tmp
IFS=: read -ra folders <<<"$LAB_READONLY"
for folder in "${folders[@]}"; do
  if [ -d "$folder" ]; then mkdir -p ".$folder"; else install -D /dev/null ".$folder"; fi
  mount --bind -o ro "$folder" ".$folder"
done

echo 'root:x:0:0::/:/bin/sh' >etc/passwd
echo 'root:x:0:' >etc/group
[ -e etc/hosts ] || echo '127.0.0.1 localhost' >etc/hosts
printf 'tcp 6 TCP\nudp 17 UDP\n' >etc/protocols
echo 'nameserver 127.0.0.1' >etc/resolv.conf
[ -e etc/machine-id ] || tr -d - </proc/sys/kernel/random/uuid >etc/machine-id
ln -sfn /proc/self/mounts etc/mtab

fresh tmpfs dev
for node in 'null c 1 3' 'zero c 1 5' 'random c 1 8' 'urandom c 1 9' 'fuse c 10 229'; do
  # shellcheck disable=SC2086
  mknod -m 666 dev/$node
done
touch dev/kmsg
if [ -n "${LAB_IN_VM:-}" ]; then
  mkdir dev/mapper
  mknod dev/mapper/control c 10 236
  mknod dev/loop-control c 10 237
  cp -a /dev/loop[0-9]* dev
fi
fresh tmpfs dev/shm

# The kubelet sets machine-wide tunables: show it plain files that already hold what it wants.
fresh proc proc
mount --bind -o ro proc/sys proc/sys
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000 \
  "kernel/random/boot_id=$(</proc/sys/kernel/random/uuid)"; do
  file=$(mktemp -p run)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "proc/sys/${setting%=*}"
done

# Inside the cgroup namespace these mounts show only the lab's own subtree.
fresh sysfs sys ro
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
  # In version 2, only a cgroup with no process of its own hands controllers down.
  fresh cgroup2 sys/fs/cgroup
  mkdir -p sys/fs/cgroup/init
  echo 0 >sys/fs/cgroup/init/cgroup.procs
  read -ra controllers <sys/fs/cgroup/cgroup.controllers
  for each in "${controllers[@]}"; do echo "+$each" >sys/fs/cgroup/cgroup.subtree_control; done
else
  fresh tmpfs sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [ -z "$controllers" ] || fresh cgroup "sys/fs/cgroup/${controllers#name=}" "$controllers"
  done </proc/self/cgroup
fi

pivot_root . .
umount --no-mtab --lazy .
cd /
ip link set lo up
"$@" &
wait $!
