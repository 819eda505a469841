/** Internal: total order, from sampling the mapper's keys to partitioning by them. */
package dev.annoop.runtime.sort;
