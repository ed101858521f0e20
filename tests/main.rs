//! Tests of the built binary, from outside. Each starts a server of its own on loopback.

#![cfg(test)]

#[macro_use]
mod support;

mod access;
mod accounts;
mod allowances;
mod backups;
mod calculated;
mod canary;
mod catalog;
mod checkout;
mod cli;
mod contents;
mod counting;
mod decisions;
mod demo;
mod drafts;
mod faults;
mod fleet;
mod frozen;
mod guard;
mod history;
mod insights;
mod instances;
mod languages;
mod limits;
mod log;
mod looks;
mod memory;
mod monitoring;
mod nodes;
mod numbers;
mod open_pages;
mod openapi;
mod overload;
mod postgres;
mod publishing;
mod rate_limits;
mod rebasing;
mod rest;
mod review;
mod seals;
mod sensitive;
mod sign_in;
mod sso;
mod start_up;
mod stored;
mod trials;
mod webhooks;
