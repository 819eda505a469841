/** What a driver is made of: a {@code JobSpec}, and the {@code JobDriver} that runs it. */
package dev.annoop.runtime.driver;
