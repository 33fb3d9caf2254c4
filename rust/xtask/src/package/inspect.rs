//! Reads what a built library needs of the machine that loads it.

use anyhow::{Context, Result, bail, ensure};
use object::{ImportFlags, Object};

/// The oldest glibc that the Linux libraries load on: that of Debian 10 and RHEL 8.
pub const GLIBC: [u32; 2] = [2, 28];

/// How the DLLs of MinGW and Visual C++ are named, as in `libgcc_s_seh-1.dll`. Windows comes with none of them.
const COMPILER_RUNTIMES: [&str; 3] = ["lib", "vcruntime", "msvcp"];

pub fn runs_on_glibc(elf: &[u8], oldest: [u32; 2]) -> Result<()> {
    let mut too_new = Vec::new();
    for import in object::File::parse(elf).context("it is not a library")?.imports()? {
        let import = import?;
        let ImportFlags::Elf { version, .. } = import.flags() else { bail!("it is not a Linux library") };
        let version = version.map(String::from_utf8_lossy);
        if !is_provided(version.as_deref(), import.is_weak(), oldest) {
            let name = String::from_utf8_lossy(import.name().into_name().unwrap_or_default());
            too_new.push(format!("{name} ({})", version.as_deref().unwrap_or("no version")));
        }
    }
    ensure!(too_new.is_empty(), "glibc {}.{} lacks {}", oldest[0], oldest[1], too_new.join(", "));
    Ok(())
}

fn is_provided(version: Option<&str>, is_weak: bool, glibc: [u32; 2]) -> bool {
    // The linker leaves a symbol without a version if it found it nowhere. Only a weak one may stay so.
    let Some(version) = version else { return is_weak };
    version.strip_prefix("GLIBC_").is_none_or(|number| {
        number.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().is_ok_and(|needed| needed[..] <= glibc[..])
    })
}

pub fn needs_only_windows(dll: &[u8]) -> Result<()> {
    let mut needed = Vec::new();
    for library in object::File::parse(dll).context("it is not a library")?.import_libraries()? {
        needed.push(String::from_utf8_lossy(library?.name()).into_owned());
    }
    needed.retain(|name| is_compiler_runtime(name));
    ensure!(needed.is_empty(), "Windows does not come with {}", needed.join(", "));
    Ok(())
}

fn is_compiler_runtime(dll: &str) -> bool {
    COMPILER_RUNTIMES.iter().any(|start| dll.to_lowercase().starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glibc_versions_are_compared_as_numbers() {
        for old in ["GLIBC_2.2.5", "GLIBC_2.9", "GLIBC_2.28", "GCC_3.0"] {
            assert!(is_provided(Some(old), false, GLIBC), "{old}");
        }
        for new in ["GLIBC_2.29", "GLIBC_2.100", "GLIBC_3.0", "GLIBC_PRIVATE"] {
            assert!(!is_provided(Some(new), true, GLIBC), "{new}");
        }
        assert!(is_provided(None, true, GLIBC) && !is_provided(None, false, GLIBC));
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn this_program_needs_more_than_an_ancient_glibc_and_more_than_windows() {
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        runs_on_glibc(&program, [99, 0]).unwrap();
        let error = runs_on_glibc(&program, [2, 16]).unwrap_err().to_string();
        assert!(error.contains("glibc 2.16 lacks") && error.contains("clock_gettime (GLIBC_2.17)"), "{error}");
        assert!(needs_only_windows(&program).unwrap_err().to_string().contains("libc.so.6"));
    }

    #[test]
    fn the_compilers_dlls_are_told_from_windows_own() {
        assert!(["libgcc_s_seh-1.dll", "libwinpthread-1.dll", "VCRUNTIME140.dll"].into_iter().all(is_compiler_runtime));
        assert!(!["KERNEL32.dll", "msvcrt.dll", "ws2_32.dll"].into_iter().any(is_compiler_runtime));
    }
}
