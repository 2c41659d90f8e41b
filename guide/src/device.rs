//! The hardware that a network runs on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Where a network's weights are kept and its arithmetic is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// The calling thread.
    #[default]
    Cpu,
    /// The first NVIDIA GPU. Needs the `cuda` feature.
    Cuda,
    /// The first Apple GPU. Needs the `metal` feature.
    Metal,
}

/// Why a device cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum DeviceError {
    /// The name is not that of a device.
    #[error("unknown device `{0}`; the devices are cpu, cuda and metal")]
    Unknown(String),
    /// The cargo feature for the device was off.
    #[error("this build has no {0} support; rebuild it with `--features {0}`")]
    NotBuilt(Device),
    /// The hardware or its driver is absent.
    #[error("no {device} device could be opened")]
    Missing {
        /// The device that was asked for.
        device: Device,
        /// What its driver said.
        source: candle_core::Error,
    },
}

impl Device {
    pub(crate) fn open(self) -> Result<candle_core::Device, DeviceError> {
        let opened = match self {
            Self::Cpu => Ok(candle_core::Device::Cpu),
            Self::Cuda if cfg!(feature = "cuda") => candle_core::Device::new_cuda(0),
            Self::Metal if cfg!(feature = "metal") => candle_core::Device::new_metal(0),
            Self::Cuda | Self::Metal => return Err(DeviceError::NotBuilt(self)),
        };
        opened.map_err(|source| DeviceError::Missing { device: self, source })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
            Self::Metal => "metal",
        })
    }
}

impl FromStr for Device {
    type Err = DeviceError;

    fn from_str(name: &str) -> Result<Self, DeviceError> {
        let mut devices = [Self::Cpu, Self::Cuda, Self::Metal].into_iter();
        devices
            .find(|device| device.to_string() == name)
            .ok_or_else(|| DeviceError::Unknown(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_parse() {
        assert_eq!("metal".parse::<Device>().unwrap(), Device::Metal);
        assert!(matches!("tpu".parse::<Device>(), Err(DeviceError::Unknown(_))));
    }

    #[test]
    #[cfg(not(feature = "cuda"))]
    fn a_device_that_was_not_built_names_its_feature() {
        let message = Device::Cuda.open().unwrap_err().to_string();
        assert_eq!(message, "this build has no cuda support; rebuild it with `--features cuda`");
    }
}
