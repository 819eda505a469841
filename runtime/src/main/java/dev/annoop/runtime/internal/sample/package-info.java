/** Total order: samples a mapper's keys, and partitions by them. */
package dev.annoop.runtime.internal.sample;
