/** Jobs on the tables of TPC-H, written as a user would write them. */
package dev.annoop.benchmarks.tpch;
