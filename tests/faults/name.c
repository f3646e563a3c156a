/* All that differs between the builds of faulty_plugin.cpp. */
const char plugin_name[] = PLUGIN_NAME;
