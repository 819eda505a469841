/** Aggregates: a GROUP BY that is declared on the record of its result. */
package dev.annoop.aggregate;
