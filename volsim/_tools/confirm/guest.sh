#!/busybox sh
# The first process of the virtual machine. It mounts what the host shares, and runs the lab.
# vm.py writes /variables. An error ends this script, and with it the machine.
set -eu
. /variables
if [ "${1:-}" != switched ]; then
  # The lab needs pivot_root, which the kernel's first root filesystem does not allow.
  for module in $BOOT_MODULES; do /busybox insmod "/$module"; done
  /busybox mkdir /new
  /busybox mount -t tmpfs -o mode=755 root /new
  /busybox cp /busybox /init /variables /new
  exec /busybox switch_root /new /init switched
fi

/busybox mkdir /applets
/busybox --install -s /applets
export PATH=/applets
fresh() { mkdir -p "$2" && mount -t "$1" -o "${3:-rw}" "$1" "$2"; }
share() { mkdir -p "$2" && mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "$2"; }
fresh proc /proc
fresh sysfs /sys
fresh devtmpfs /dev

share in /lab/in ro
share out /lab/out rw
mkdir /lab/root
number=0
echo "$SHARES" | while read -r folder; do
  share "share$number" "$folder" ro,cache=loose
  number=$((number + 1))
done
echo "$FILES" | while read -r file; do
  [ -z "$file" ] || install -D "/lab/in/file$number" "$file"
  number=$((number + 1))
done

mkdir -p /lib/modules
ln -s "$MODULES" /lib/modules
modprobe loop max_loop=32
modprobe -a overlay fuse veth dm-mod crc32c_generic ext4 xfs nfsv4 nfsd
rm -r /lib
for name in bin sbin lib lib64; do ln -s "usr/$name" "/$name"; done

if [ "$CGROUP_VERSION" = 2 ]; then
  fresh cgroup2 /sys/fs/cgroup
  for each in $(cat /sys/fs/cgroup/cgroup.controllers); do
    echo "+$each" >/sys/fs/cgroup/cgroup.subtree_control
  done
  mkdir /sys/fs/cgroup/lab
  export LAB_CGROUPS=/sys/fs/cgroup/lab
else
  fresh tmpfs /sys/fs/cgroup
  for each in cpu cpuacct cpuset memory devices freezer pids blkio; do
    fresh cgroup "/sys/fs/cgroup/$each" "$each"
  done
  export LAB_CGROUPS=/sys/fs/cgroup/pids
fi

stty -F /dev/ttyS1 -onlcr
eval "$LAB" </dev/null >/dev/ttyS1 2>&1
