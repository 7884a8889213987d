"""Where on a file server the volumes of real drivers lie."""

from volsim_models.api.specs import CsiSource, DriverSpec

EFS_DRIVER, NFS_DRIVER, SMB_DRIVER = "efs.csi.aws.com", "nfs.csi.k8s.io", "smb.csi.k8s.io"
AZURE_FILE_DRIVER, CEPHFS_DRIVER = "file.csi.azure.com", "cephfs.csi.ceph.com"
SHARE = "share", "true"  # the attribute of a volume that a driver of disks serves over NFS


def export_of(driver: DriverSpec, source: CsiSource) -> tuple[str, str] | None:
    """The server's filesystem, and the volume's folder in it, if others may share the former."""
    given = {key.lower(): value for key, value in source.attributes}
    folder = given.get("subdir", "")
    if driver.profile == EFS_DRIVER:
        filesystem, _, rest = source.handle.partition(":")
        return filesystem, rest.replace(":", "/")
    if driver.profile == NFS_DRIVER and "server" in given:
        return given["server"], f"{given.get('share', '')}/{folder}"
    if driver.profile == SMB_DRIVER and "source" in given:
        server, _, path = given["source"].replace("\\", "/").strip("/").partition("/")
        return f"//{server}", f"{path}/{folder}"
    if driver.profile == CEPHFS_DRIVER and "rootpath" in given:
        return f"{given.get('clusterid', '')}/{given.get('fsname', '')}", given["rootpath"]
    if driver.profile == AZURE_FILE_DRIVER:
        _, account, share, *_ = *source.handle.split("#"), "", ""
        account, share = given.get("storageaccount", account), given.get("sharename", share)
        return (f"//{account}.file.core.windows.net", share) if account and share else None
    return None
