/** What passes between the jobs of one run, and what a later try of that run can reuse. */
package dev.annoop.runtime.internal.steps;
