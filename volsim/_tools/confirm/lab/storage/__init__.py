"""What lies behind volumes: folders, FUSE daemons, block devices and NFS servers."""
