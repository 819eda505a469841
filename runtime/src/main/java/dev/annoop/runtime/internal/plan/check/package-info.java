/** Refuses a resolved job that could not run, or that would give a wrong result. */
package dev.annoop.runtime.internal.plan.check;
