package org.laggard.agent.code;

/**
 * What the agent knows of a rank without its stack.
 *
 * @param pid 0 unless the process is alive and known
 * @param busy its share of the latest second outside MPI
 * @param operations those that it started in that second
 */
public record RankState(int rank, int pid, double busy, double operations) {}
