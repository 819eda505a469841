/** Jobs on a table in the shape of H2O's db-benchmark, and on nested events. */
package dev.annoop.benchmarks.scans;
