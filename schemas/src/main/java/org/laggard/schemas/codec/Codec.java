package org.laggard.schemas.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.ClassSecurityValidator;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Fabric;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.NodeCleared;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.Resources;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Tick;
import org.laggard.schemas.state.NodeDigest;

/**
 * Records as bytes, in Avro's single-object encoding: a marker, the fingerprint of the writer's
 * schema, then the data. Every released schema is bundled, so no registry is needed.
 */
public final class Codec {
  /** Larger records are refused unread. */
  public static final int MAX_RECORD_BYTES = 8 << 20;

  static final List<Schema> WIRE_SCHEMAS =
      List.of(
          Sample.getClassSchema(),
          RunSnapshot.getClassSchema(),
          NodeDetail.getClassSchema(),
          NodeDigest.getClassSchema(),
          NodeCleared.getClassSchema(),
          Fabric.getClassSchema(),
          NodeHeard.getClassSchema(),
          FleetSnapshot.getClassSchema(),
          Baseline.getClassSchema(),
          Finding.getClassSchema(),
          Tick.getClassSchema());

  private static final short MARKER = 0x01C3;
  private static final int HEADER_BYTES = Short.BYTES + Long.BYTES;
  private static final Map<Class<?>, Writer> WRITERS = new ConcurrentHashMap<>();
  private static final Map<Long, ValueReader<?>> READERS = new HashMap<>();

  private static final AtomicBoolean TRUSTED = new AtomicBoolean();

  static {
    trustRecords();
    for (Schema current : WIRE_SCHEMAS) {
      READERS.put(fingerprint(current), TableReader.of(current, model(current)));
    }
  }

  private Codec() {}

  /** The bytes are not a record that this release can read. */
  public static final class UndecodableException extends Exception {
    private static final long serialVersionUID = 1L;

    UndecodableException(String reason) {
      super(reason);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared or handed out.
  private record Writer(byte[] header, DatumWriter<SpecificRecord> body) {}

  /** Lets Avro create laggard's records in this JVM. Only code that bypasses the codec needs it. */
  public static void trustRecords() {
    if (!TRUSTED.getAndSet(true)) {
      ClassSecurityValidator.setGlobal(
          ClassSecurityValidator.composite(
              ClassSecurityValidator.getGlobal(),
              type -> type.getName().startsWith("org.laggard.")));
    }
  }

  public static byte[] encode(SpecificRecord record) {
    Writer writer = WRITERS.computeIfAbsent(record.getClass(), unused -> writer(record));
    var bytes = new ByteArrayOutputStream(1024);
    bytes.writeBytes(writer.header());
    BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
    try {
      writer.body().write(record, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static SpecificRecord decode(byte[] bytes) throws UndecodableException {
    ValueReader<?> reader = readerFor(bytes);
    // Over an array, Avro checks each length against the bytes left before it allocates.
    BinaryDecoder decoder =
        DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
    try {
      var record = (SpecificRecord) reader.read(decoder);
      if (!decoder.isEnd()) {
        throw new UndecodableException("bytes are left after the record's end");
      }
      return record;
    } catch (IOException | RuntimeException e) {
      throw new UndecodableException("the record is damaged: " + e);
    }
  }

  public static <T extends SpecificRecord> T decode(byte[] bytes, Class<T> type)
      throws UndecodableException {
    SpecificRecord record = decode(bytes);
    if (!type.isInstance(record)) {
      throw new UndecodableException(
          "expected a " + type.getSimpleName() + " and found a " + record.getSchema().getName());
    }
    return type.cast(record);
  }

  private static ValueReader<?> readerFor(byte[] bytes) throws UndecodableException {
    if (bytes.length > MAX_RECORD_BYTES) {
      throw new UndecodableException("the record is larger than " + MAX_RECORD_BYTES + " bytes");
    }
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES || header.getShort() != MARKER) {
      throw new UndecodableException("the record has no Avro single-object header");
    }
    long fingerprint = header.getLong();
    ValueReader<?> reader = READERS.get(fingerprint);
    if (reader == null) {
      reader = Released.READERS.get(fingerprint);
    }
    if (reader == null) {
      throw new UndecodableException(
          "schema %016x is unknown, perhaps from a newer release".formatted(fingerprint));
    }
    return reader;
  }

  private static Writer writer(SpecificRecord record) {
    Schema schema = record.getSchema();
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    header.putShort(MARKER).putLong(fingerprint(schema));
    return new Writer(header.array(), new SpecificDatumWriter<>(schema, model(schema)));
  }

  private static ValueReader<?> reader(Schema written, Schema current) {
    var avro = new SpecificDatumReader<SpecificRecord>(written, current, model(current));
    return in -> avro.read(null, in);
  }

  private static SpecificData model(Schema schema) {
    SpecificData model = SpecificData.getForSchema(schema);
    model.setCustomCoders(true);
    return model;
  }

  static long fingerprint(Schema schema) {
    return SchemaNormalization.parsingFingerprint64(schema);
  }

  /** Parsed on first use, as most processes never meet a record of another release. */
  static final class Released {
    static final Map<Long, ValueReader<?>> READERS = load();

    private Released() {}

    private static Map<Long, ValueReader<?>> load() {
      var readers = new HashMap<Long, ValueReader<?>>();
      for (String line : Resources.text("schemas/codec/released-schemas.jsonl").lines().toList()) {
        Schema written = new Schema.Parser().parse(line);
        WIRE_SCHEMAS.stream()
            .filter(current -> current.getFullName().equals(written.getFullName()))
            .forEach(current -> readers.put(fingerprint(written), reader(written, current)));
      }
      return readers;
    }
  }
}
