//! The data folder, whose files are for their owner alone.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub const DATABASE: &str = "policy-canvas.db";
pub const KEY: &str = "signing-key.pem";

/// The full path of the folder's database. Both are made if need be.
pub fn database_in(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let file = folder.canonicalize()?.join(DATABASE);
    if !file.exists() {
        // A folder with other things in it is not ours to lock. SQLite gives its side files the main file's mode.
        if fs::read_dir(folder)?.next().is_none() {
            keep_to_owner(folder)?;
        }
        File::options().append(true).create(true).open(&file)?;
        keep_to_owner(&file)?;
    }
    Ok(file)
}

/// The file appears complete and on disk, or not at all. It never takes the place of another.
pub fn create_whole(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> io::Result<()>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = NamedTempFile::new_in(folder)?;
    fill(&mut file)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(&path)?;
    sync_folder(folder)
}

/// Makes the names in it last through a power cut. Windows has no need of that, and no way to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

pub fn keep_to_owner(path: &Path) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt as _;
        fs::Permissions::from_mode(permissions.mode() & 0o700)
    };
    fs::set_permissions(path, permissions)
}
