/** Computes {@code @Aggregate}, and keeps the top rows of {@code @TotalOrder(by = ...)}. */
package dev.annoop.runtime.internal.aggregate;
