package org.laggard.bench.scoreboard;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;

/**
 * Jobs with their samples, as an Avro container file that has the trials in its header. All nodes
 * of the test cluster share one wall clock, so a sample's own time stands in for the broker's.
 */
record Recording(List<Trial> trials, List<Sample> samples) {
  private static final String TRIALS = "laggard.trials";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BLOCK_BYTES = 1 << 20;

  static Recording read(Path file) throws IOException {
    try (var in = new DataFileReader<>(file.toFile(), new SpecificDatumReader<>(Sample.class))) {
      var samples = new ArrayList<Sample>();
      in.forEach(samples::add);
      return new Recording(List.of(JSON.readValue(in.getMeta(TRIALS), Trial[].class)), samples);
    }
  }

  void write(Path file) throws IOException {
    try (var out = new DataFileWriter<>(new SpecificDatumWriter<>(Sample.class))) {
      out.setCodec(CodecFactory.bzip2Codec()).setSyncInterval(BLOCK_BYTES);
      out.setMeta(TRIALS, JSON.writeValueAsBytes(trials));
      out.create(Sample.getClassSchema(), file.toFile());
      // One node's samples are much alike, so they compress best together.
      for (Sample sample : samples.stream().sorted(Comparator.comparing(Topics::keyOf)).toList()) {
        out.append(sample);
      }
    }
  }

  /** The trials as today's detectors judge them, had the agents sent every so many seconds. */
  List<Trial> replay(int intervalSeconds) {
    Map<String, Map<String, Sighting>> verdicts = new HashMap<>();
    var replay =
        new Replay(
            Settings.defaults(),
            snapshot ->
                Sighting.note(
                    verdicts.computeIfAbsent(
                        snapshot.getReport().getJob(), job -> new LinkedHashMap<>()),
                    snapshot.getReport().getFindings(),
                    snapshot.getVersion()));
    List<Sample> sent = thinned(intervalSeconds);
    sent.forEach(sample -> replay.accept(sample, appendMillis(sample)));
    replay.advanceTo(appendMillis(sent.get(sent.size() - 1)) + 60_000);
    return trials.stream()
        .map(
            trial ->
                trial.judged(List.copyOf(verdicts.getOrDefault(trial.job(), Map.of()).values())))
        .toList();
  }

  /** Records are cumulative, so leaving some out gives what a slower agent would have sent. */
  private List<Sample> thinned(int intervalSeconds) {
    Map<String, Long> lastSlot = new HashMap<>();
    var kept = new ArrayList<Sample>();
    for (Sample sample :
        samples.stream().sorted(Comparator.comparing(Recording::appendMillis)).toList()) {
      long hostOffset = sample.getHost().hashCode() * 3_701L;
      long slot = Math.floorDiv(sample.getWallMillis() + hostOffset, 1000L * intervalSeconds);
      Long before = lastSlot.put(Topics.keyOf(sample), slot);
      boolean due = before != null && before != slot;
      if (intervalSeconds == 1) {
        kept.add(sample);
      } else if (due || (sample.getBody() instanceof RunSample run && run.getLast())) {
        kept.add(Sample.newBuilder(sample).setIntervalMillis(1000 * intervalSeconds).build());
      }
    }
    return kept;
  }

  private static long appendMillis(Sample sample) {
    return sample.getWallMillis() + sample.getAgeMillis();
  }
}
