@param String chosen
@param String value
@param String label
<option value="${value}" selected="${value.equals(chosen)}">${label}</option>
