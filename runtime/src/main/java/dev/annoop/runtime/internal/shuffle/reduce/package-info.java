/** Brings a reducer its records: fetched, merged and grouped. */
package dev.annoop.runtime.internal.shuffle.reduce;
