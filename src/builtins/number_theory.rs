//! Primes and factors.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::numbers::pow_mod;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{List, brief};

const WITNESSES: [u8; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// The least composite that passes the strong test to all of `WITNESSES` (Sorenson and Webster, 2015; OEIS A014233).
const FIRST_FALSE_PRIME: u128 = 3_317_044_064_679_887_385_961_981;

/// Numbers below this are factored by a sieve, which grows to meet the demand.
const SIEVED: usize = 1 << 25;
/// Sieving so many numbers takes about as long as factoring one without a sieve.
const SIEVED_PER_MISS: usize = 128;

thread_local! {
    /// The primes up to the number beside them.
    static PRIMES: RefCell<(usize, Rc<List>)> = RefCell::default();
    /// For `2i + 1`, its least prime factor if it is composite, else 0. Beside it, how often it has been too short.
    static LEAST_FACTORS: RefCell<(Vec<u16>, usize)> = const { RefCell::new((Vec::new(), 0)) };
}

/// A list of the first primes, and how many of them are at most `limit`.
pub(crate) fn primes(limit: usize, budget: &Budget) -> Result<(Rc<List>, usize)> {
    PRIMES.with_borrow_mut(|(known, primes)| {
        if limit > *known {
            let reach = limit.max(known.saturating_mul(2)).max(2);
            budget.reserve(reach, 2)?;

            let odd = sieve(reach / 2 + 1, budget)?;
            let found = (1..odd.len()).filter(|index| odd[*index] == 0).map(|index| 2 * index as i64 + 1);
            (*known, *primes) = (reach, Rc::new([2].into_iter().chain(found).collect::<Vec<i64>>().into()));
        }
        Ok((Rc::clone(primes), primes.search(&limit.into()).map_or_else(|below| below, |at| at + 1)))
    })
}

/// For the first `count` odd numbers: 0 for 1 and the primes, else the least factor, where that fits.
fn sieve(count: usize, budget: &Budget) -> Result<Vec<u16>> {
    let mut least = vec![0u16; count];
    for prime in (3..=(2 * count).isqrt()).step_by(2) {
        if least[prime / 2] == 0 {
            budget.poll()?;
            for slot in least.iter_mut().skip(prime * prime / 2).step_by(prime).filter(|slot| **slot == 0) {
                *slot = u16::try_from(prime).unwrap_or(u16::MAX);
            }
        }
    }
    Ok(least)
}

/// Gives `found` the prime factors of a positive number, in ascending order.
#[inline]
pub(crate) fn small_factors(number: u64, budget: &Budget, mut found: impl FnMut(u64)) -> Result<()> {
    (0..number.trailing_zeros()).for_each(|_| found(2));
    let odd = number >> number.trailing_zeros();
    let by_sieve = with_sieve(odd, budget, |least| {
        let mut rest = odd as u32;
        while rest > 1 {
            let prime = match least[rest as usize / 2] {
                0 => rest,
                factor => factor.into(),
            };
            found(prime.into());
            rest /= prime;
        }
    })?;
    if by_sieve.is_none() {
        budget.poll()?;
        for (prime, power) in num_prime::nt_funcs::factorize64(odd) {
            (0..power).for_each(|_| found(prime));
        }
    }
    Ok(())
}

pub(crate) fn is_small_prime(number: u64, budget: &Budget) -> Result<bool> {
    if number < 3 || number.is_multiple_of(2) {
        return Ok(number == 2);
    }
    let by_sieve = with_sieve(number, budget, |least| least[number as usize / 2] == 0)?;
    Ok(by_sieve.unwrap_or_else(|| num_prime::nt_funcs::is_prime64(number)))
}

/// `None` unless the sieve reaches the odd number. It grows once it would have saved the time that growing takes.
#[inline]
fn with_sieve<T>(odd: u64, budget: &Budget, read: impl FnOnce(&[u16]) -> T) -> Result<Option<T>> {
    if odd >= SIEVED as u64 {
        return Ok(None);
    }
    LEAST_FACTORS.with_borrow_mut(|(least, misses)| {
        if odd as usize / 2 >= least.len() {
            let count = (odd as usize / 2 + 1).next_power_of_two();
            *misses += 1;
            if *misses * SIEVED_PER_MISS < count {
                return Ok(None);
            }
            *least = sieve(count, budget)?;
        }
        Ok(Some(read(least)))
    })
}

pub(crate) fn is_prime(number: &UBig, budget: &Budget) -> Result<bool> {
    if let Ok(small) = u64::try_from(number) {
        return is_small_prime(small, budget);
    }
    let below = number - 1u8;
    let twos = below.trailing_zeros().unwrap_or(0);
    for witness in WITNESSES {
        let mut power = pow_mod(witness.into(), &(&below >> twos), number.clone(), budget)?;
        let mut passes = power.is_one();
        for _ in 0..twos {
            budget.poll()?;
            passes |= power == below;
            power = power.sqr() % number;
        }
        if !passes || number % witness == 0 {
            return Ok(false);
        }
    }
    if *number < UBig::from(FIRST_FALSE_PRIME) {
        return Ok(true);
    }
    let message = format!("{} is probably prime, but primes are proved only below 3.3e24", brief(number));
    Err(Diagnostic::limit(message).help("for a probable-prime test of your own, use `pow_mod`"))
}

/// Of a positive number, ascending.
pub(crate) fn factors(number: UBig, budget: &Budget) -> Result<Vec<UBig>> {
    let mut factors = Vec::new();
    let mut unsplit = vec![number];
    while let Some(number) = unsplit.pop() {
        budget.poll()?;
        if let Ok(small) = u64::try_from(&number) {
            small_factors(small, budget, |prime| factors.push(prime.into()))?;
            continue;
        }
        let factor = match (2u16..1000).find(|small| &number % small == 0) {
            Some(small) => small.into(),
            None if is_prime(&number, budget)? => {
                factors.push(number);
                continue;
            }
            None => rho(&number, budget)?,
        };
        unsplit.extend([number / &factor, factor]);
    }
    factors.sort();
    Ok(factors)
}

/// A proper factor of a composite number, by Pollard's rho method.
fn rho(number: &UBig, budget: &Budget) -> Result<UBig> {
    let mut offset = 0u64;
    loop {
        offset += 1;
        let next = |x: &UBig| (x.sqr() + offset) % number;
        let mut slow = UBig::from(2u8);
        let mut fast = next(&UBig::from(2u8));
        while slow != fast {
            budget.poll()?;
            let factor = if slow < fast { &fast - &slow } else { &slow - &fast }.gcd(number);
            if !factor.is_one() {
                return Ok(factor);
            }
            (slow, fast) = (next(&slow), next(&next(&fast)));
        }
    }
}
