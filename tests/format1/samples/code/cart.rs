//! Prices.
use std::{fmt, io};

#[derive(Debug)]
pub struct Cart { prices: Vec<u32>, }

impl Cart {
    #[inline]
    pub fn total(&self) -> String {
        format!("net\x41 {}", (self.prices.len() * 17) + 1_000)
    }
}
