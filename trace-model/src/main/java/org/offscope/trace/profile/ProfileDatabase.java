package org.offscope.trace.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.offscope.trace.InputException;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;

/** The SQLite databases of rocprofv3 and of {@code nsys export}. They are opened as immutable, so nothing is written beside them either. */
public final class ProfileDatabase {
    private static final String MAGIC = "SQLite format 3\0";
    private static final int STEPS_BETWEEN_REPORTS = 1 << 20;
    /** A view may be a query without end. Reading a real profile takes about one step for each of its bytes. */
    private static final long MOST_STEPS_PER_BYTE = 100;

    /** Each yields the headings of a {@link ProfileTable}, if the database has the table or view that it is listed under. */
    private static final List<Map.Entry<String, String>> QUERIES = List.of(
            Map.entry("CUPTI_ACTIVITY_KIND_KERNEL", """
SELECT s.value AS kernel_name, deviceId, start, "end", gridX, gridY, gridZ, blockX, blockY, blockZ
FROM CUPTI_ACTIVITY_KIND_KERNEL JOIN StringIds s ON s.id = demangledName"""),
            Map.entry("CUPTI_ACTIVITY_KIND_MEMCPY", """
SELECT '[CUDA memcpy ' || CASE WHEN copyKind IN (1, 11) THEN 'HtoD' WHEN copyKind IN (2, 12) THEN 'DtoH'
  WHEN copyKind IN (8, 10, 13) THEN 'DtoD' ELSE '' END || ']' AS direction, deviceId, start, "end", bytes
FROM CUPTI_ACTIVITY_KIND_MEMCPY"""),
            Map.entry("rocpd_kernel_dispatch", """
SELECT s.display_name AS kernel_name, k.agent_id, k.start, k."end", k.grid_size_x, k.grid_size_y, k.grid_size_z,
  k.workgroup_size_x, k.workgroup_size_y, k.workgroup_size_z
FROM rocpd_kernel_dispatch k JOIN rocpd_info_kernel_symbol s ON s.id = k.kernel_id AND s.guid = k.guid"""),
            Map.entry("rocpd_memory_copy", """
SELECT s.string AS direction, m.start, m."end", m.size,
  CASE WHEN s.string LIKE '%HOST_TO_DEVICE' THEN m.dst_agent_id ELSE m.src_agent_id END AS agent_id
FROM rocpd_memory_copy m JOIN rocpd_string s ON s.id = m.name_id AND s.guid = m.guid"""));

    private ProfileDatabase() {}

    public static boolean recognises(byte[] head) {
        return new String(head, ISO_8859_1).startsWith(MAGIC);
    }

    /** {@code progress} hears that it is alive. */
    public static void read(String name, Path file, ProfileWriter out, Runnable progress) throws IOException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        try (Connection database =
                config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri() + "?immutable=1")) {
            ProgressHandler.setHandler(
                    database,
                    STEPS_BETWEEN_REPORTS,
                    new StepLimit(Files.size(file) * MOST_STEPS_PER_BYTE / STEPS_BETWEEN_REPORTS));
            for (Map.Entry<String, String> query : QUERIES) {
                if (has(database, query.getKey())) {
                    read(name, database, query.getValue(), out, progress);
                }
            }
        } catch (SQLException failure) {
            throw new InputException(
                    name + " is damaged, or not as rocprofv3 or nsys export writes it: " + failure.getMessage() + ".",
                    failure);
        }
    }

    private static boolean has(Connection database, String table) throws SQLException {
        try (PreparedStatement query = database.prepareStatement("SELECT 1 FROM sqlite_master WHERE name = ?")) {
            query.setString(1, table);
            try (ResultSet found = query.executeQuery()) {
                return found.next();
            }
        }
    }

    private static void read(String name, Connection database, String sql, ProfileWriter out, Runnable progress)
            throws SQLException {
        try (Statement query = database.createStatement();
                ResultSet rows = query.executeQuery(sql)) {
            String[] cells = new String[rows.getMetaData().getColumnCount()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = rows.getMetaData().getColumnLabel(i + 1);
            }
            ProfileTable table = Objects.requireNonNull(ProfileTable.of(List.of(cells), false));
            for (long count = 0; rows.next(); count++) {
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = Objects.toString(rows.getObject(i + 1), "");
                }
                table.add(cells.length, index -> cells[index], out);
                if (count % (1 << 14) == 0) {
                    progress.run();
                }
            }
            table.finish(name, out);
        }
    }

    private static final class StepLimit extends ProgressHandler {
        private long left;

        StepLimit(long reports) {
            left = reports;
        }

        @Override
        protected int progress() {
            return left-- < 0 ? 1 : 0;
        }
    }
}
